// Draws the map from square panels that are cut along the screen's axes. Needs tiles.js.
const PANEL = 512;
const MAX_PANELS = 7;

class Renderer {
  camera = { x: 0, y: 0 };
  // By position, with the least recently used first. An evicted panel is left to the garbage collector.
  panels = new Map();
  map = null;

  constructor(canvas) {
    this.canvas = canvas;
    const loop = () => {
      if (this.map) this.draw();
      requestAnimationFrame(loop);
    };
    requestAnimationFrame(loop);
  }

  setMap(map) {
    this.map = map;
    this.panels.clear();
  }

  setTile(x, y, type) {
    const { map } = this;
    map.tiles[y * map.width + x] = type;
    const area = [(x - y - 1) * 32, (x + y - 1) * 16 - map.elevation, 64, 32 + map.elevation];
    for (const [left, top] of cornersOver(...area)) {
      const panel = this.panels.get(`${left},${top}`);
      if (panel) paintArea(panel.getContext("2d"), map, ...area);
    }
  }

  draw() {
    const { width, height } = this.canvas;
    const viewLeft = Math.floor((this.camera.x - this.camera.y) * 32 - width / 2);
    const viewTop = Math.floor((this.camera.x + this.camera.y) * 16 - height / 2);
    const context = this.canvas.getContext("2d");
    context.setTransform(1, 0, 0, 1, -viewLeft, -viewTop);
    context.clearRect(viewLeft, viewTop, width, height);
    const corners = cornersOver(viewLeft, viewTop, width, height);
    // Cached panels come first, so that none of them is evicted to make room for another.
    corners.sort((a, b) => this.panels.has(String(b)) - this.panels.has(String(a)));
    for (const [left, top] of corners) context.drawImage(this.panelAt(left, top), left, top);
  }

  panelAt(left, top) {
    const key = `${left},${top}`;
    const panel = this.panels.get(key) ?? this.bake(left, top);
    this.panels.delete(key);
    this.panels.set(key, panel);
    if (this.panels.size > MAX_PANELS) this.panels.delete(this.panels.keys().next().value);
    return panel;
  }

  bake(left, top) {
    const panel = new OffscreenCanvas(PANEL, PANEL);
    const context = panel.getContext("2d");
    context.translate(-left, -top);
    paintArea(context, this.map, left, top, PANEL, PANEL);
    return panel;
  }
}

function cornersOver(left, top, width, height) {
  const corners = [];
  for (let y = Math.floor(top / PANEL) * PANEL; y < top + height; y += PANEL) {
    for (let x = Math.floor(left / PANEL) * PANEL; x < left + width; x += PANEL) corners.push([x, y]);
  }
  return corners;
}
