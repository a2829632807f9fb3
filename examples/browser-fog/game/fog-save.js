// A zone's save: Base64 of u16 width, u16 height and one bit a tile.
const FogSave = {
  encode(width, height, tiles) {
    const bytes = new Uint8Array(4 + Math.ceil(tiles.length / 8));
    bytes.set([width & 255, width >> 8, height & 255, height >> 8]);
    for (let i = 0; i < tiles.length; i++) {
      if (tiles[i]) bytes[4 + (i >> 3)] |= 1 << (i & 7);
    }
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  },

  // The indices of the explored tiles. There are none unless this is a whole save of a map of that size.
  decode(text, width, height) {
    let data;
    try {
      data = atob(text);
    } catch {
      return [];
    }
    const u16 = (at) => data.charCodeAt(at) | (data.charCodeAt(at + 1) << 8);
    if (data.length !== 4 + Math.ceil((width * height) / 8) || u16(0) !== width || u16(2) !== height) return [];
    const explored = [];
    for (let i = 0; i < width * height; i++) {
      if (data.charCodeAt(4 + (i >> 3)) & (1 << (i & 7))) explored.push(i);
    }
    return explored;
  },
};
