// Fog of war for one zone at a time. Needs fog-save.js.
window.WarFog = (function () {
  const UNEXPLORED = 0;
  const EXPLORED = 1;
  const VISIBLE = 2;
  const ALPHAS = [1, 0.55, 0];
  const DEBOUNCE_MS = 1200;
  const MAX_LOSS_MS = 5000;

  let zone = null;
  let inSight = [];
  let dirty = false;
  let timer = null;
  let deadline = 0;

  function enter(id, seed, width, height, x, y, radius) {
    leave();
    zone = { key: `fe_fog_${id}_${seed}`, width, height, radius, tiles: new Uint8Array(width * height), unread: true };
    try {
      mergeSave();
    } catch (error) {
      console.warn("The fog could not be loaded:", error.name);
    }
    move(x, y);
  }

  function move(x, y) {
    const { tiles, width, height, radius } = zone;
    const [centreX, centreY] = [Math.floor(x), Math.floor(y)];
    let discovered = false;
    Object.assign(zone, { x, y });
    for (const i of inSight) tiles[i] = EXPLORED;
    inSight = [];
    for (let row = Math.max(0, centreY - radius); row <= Math.min(height - 1, centreY + radius); row++) {
      for (let column = Math.max(0, centreX - radius); column <= Math.min(width - 1, centreX + radius); column++) {
        if ((column - centreX) ** 2 + (row - centreY) ** 2 <= radius ** 2) inSight.push(row * width + column);
      }
    }
    for (const i of inSight) {
      discovered ||= tiles[i] === UNEXPLORED;
      tiles[i] = VISIBLE;
    }
    if (discovered) saveSoon();
  }

  function setRadius(radius) {
    zone.radius = radius;
    move(zone.x, zone.y);
  }

  function reset() {
    dropPending();
    zone.tiles.fill(UNEXPLORED);
    zone.unread = false;
    inSight = [];
    try {
      localStorage.removeItem(zone.key);
    } catch {
      saveSoon();
    }
    move(zone.x, zone.y);
  }

  function leave() {
    save();
    dropPending();
    zone = null;
    inSight = [];
  }

  function mergeSave() {
    const text = localStorage.getItem(zone.key);
    zone.unread = false;
    for (const i of FogSave.decode(text ?? "", zone.width, zone.height)) zone.tiles[i] ||= EXPLORED;
  }

  function saveSoon() {
    if (timer === null) deadline = Date.now() + MAX_LOSS_MS;
    dirty = true;
    clearTimeout(timer);
    timer = setTimeout(save, Math.min(DEBOUNCE_MS, deadline - Date.now()));
  }

  function save() {
    if (!dirty) return;
    dropPending();
    try {
      if (zone.unread) mergeSave();
      localStorage.setItem(zone.key, FogSave.encode(zone.width, zone.height, zone.tiles));
    } catch (error) {
      console.warn("The fog could not be saved:", error.name);
      dirty = true;
    }
  }

  function dropPending() {
    clearTimeout(timer);
    timer = null;
    dirty = false;
  }

  const stateAt = (x, y) => zone.tiles[y * zone.width + x];

  window.addEventListener("pagehide", save);

  return {
    enter,
    move,
    setRadius,
    reset,
    leave,
    tiles: () => zone.tiles,
    alphaAt: (x, y) => ALPHAS[stateAt(x, y)],
    showsEntityAt: (x, y) => stateAt(x, y) === VISIBLE,
  };
})();
