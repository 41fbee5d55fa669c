/**
 * Frees the whole buffer behind this array at once, and leaves the array empty. A recording is copied several times
 * within one turn of the thread, and the garbage collector would let those copies pile up.
 */
export function free(array: ArrayBufferView): void {
  (array.buffer as ArrayBuffer).transfer(0);
}
