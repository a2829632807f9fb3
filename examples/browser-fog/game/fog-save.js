// A zone's save: Base64 of u16 width, u16 height and one bit a tile.
class FogSave {
  constructor(width, height) {
    this.header = String.fromCharCode(width & 255, width >> 8, height & 255, height >> 8);
    this.bits = new Uint8Array(Math.ceil((width * height) / 8));
  }

  add(i) {
    this.bits[i >> 3] |= 1 << (i & 7);
  }

  encode() {
    let data = this.header;
    // In pieces, since a call takes only so many arguments.
    for (let at = 0; at < this.bits.length; at += 4096) {
      data += String.fromCharCode.apply(null, this.bits.subarray(at, at + 4096));
    }
    return btoa(data);
  }

  // Adds a save's tiles, and gives them `state` in `tiles`. Only a whole save of a map of this size counts.
  merge(text, tiles, state) {
    let data;
    try {
      data = atob(text);
    } catch {
      return;
    }
    const { header, bits } = this;
    if (!data.startsWith(header) || data.length !== header.length + bits.length) return;
    for (let at = 0; at < bits.length; at++) {
      const byte = data.charCodeAt(header.length + at);
      if (!byte) continue;
      bits[at] |= byte;
      for (let i = 8 * at; i < 8 * at + 8; i++) if (byte & (1 << (i & 7))) tiles[i] ||= state;
    }
  }
}
