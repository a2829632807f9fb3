// Paints tiles with paths. In map pixels, tile (x, y) is centred on (32 (x - y), 16 (x + y)).
const COLOURS = [null, "#4a7c3a", "#c2b280", "#3a6ea5", "#8b5a2b", "#808080", "#2f4f2f"];
const FIRST_TALL_TYPE = 5;

function paintTile(context, type, x, y, elevation) {
  const rise = type >= FIRST_TALL_TYPE ? elevation : 0;
  context.fillStyle = COLOURS[type];
  context.beginPath();
  context.moveTo(x, y - 16 - rise);
  context.lineTo(x + 32, y - rise);
  context.lineTo(x + 32, y);
  context.lineTo(x, y + 16);
  context.lineTo(x - 32, y);
  context.lineTo(x - 32, y - rise);
  context.fill();
}

// Repaints a rectangle of map pixels, back to front.
function paintArea(context, map, left, top, width, height) {
  context.save();
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
  context.clearRect(left, top, width, height);
  const [first, last] = [Math.floor(left / 32), Math.ceil((left + width) / 32)];
  for (let depth = Math.floor(top / 16); depth * 16 - 16 - map.elevation < top + height; depth++) {
    // At this depth, x - y runs from `first` to `last`.
    const end = Math.min(map.width - 1, depth, (depth + last) / 2);
    for (let x = Math.max(0, depth - map.height + 1, Math.ceil((depth + first) / 2)); x <= end; x++) {
      const type = map.tiles[(depth - x) * map.width + x];
      if (type) paintTile(context, type, (2 * x - depth) * 32, depth * 16, map.elevation);
    }
  }
  context.restore();
}
