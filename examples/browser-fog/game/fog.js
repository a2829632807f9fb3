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
    zone.save = new FogSave(width, height);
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
    const [left, right] = [Math.max(0, centreX - radius), Math.min(width - 1, centreX + radius)];
    const [top, bottom] = [Math.max(0, centreY - radius), Math.min(height - 1, centreY + radius)];
    let discovered = false;
    Object.assign(zone, { x, y });
    for (let n = 0; n < inSight.length; n++) tiles[inSight[n]] = EXPLORED;
    inSight = [];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const dx = column - centreX;
        const dy = row - centreY;
        if (dx * dx + dy * dy > radius * radius) continue;
        const i = row * width + column;
        if (tiles[i] === UNEXPLORED) {
          discovered = true;
          zone.save.add(i);
        }
        tiles[i] = VISIBLE;
        inSight.push(i);
      }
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
    zone.save = new FogSave(zone.width, zone.height);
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
    zone.save.merge(text ?? "", zone.tiles, EXPLORED);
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
      localStorage.setItem(zone.key, zone.save.encode());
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
