// Node 20 and Safari 16 have no Map.groupBy. The build puts this in its place, and changes no global.

function groupBy(items, keyOf) {
  const groups = new Map();
  let index = 0;
  for (const item of items) {
    const key = keyOf(item, index++);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export { groupBy as 'Map.groupBy' };
