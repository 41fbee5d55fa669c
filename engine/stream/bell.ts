/** Lets one loop sleep until there is something for it to do. */
export class Bell {
  ring = (): void => {};

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.ring = resolve;
    });
  }
}
