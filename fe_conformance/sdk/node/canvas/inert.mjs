// A 2D context that accepts every call, for canvases that are not judged.

export const STYLES = {
  fillStyle: "#000000",
  strokeStyle: "#000000",
  globalAlpha: 1,
  globalCompositeOperation: "source-over",
  filter: "none",
  font: "10px sans-serif",
  imageSmoothingEnabled: true,
  imageSmoothingQuality: "low",
  lineCap: "butt",
  lineDashOffset: 0,
  lineJoin: "miter",
  lineWidth: 1,
  miterLimit: 10,
  shadowBlur: 0,
  shadowColor: "rgba(0, 0, 0, 0)",
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  textAlign: "start",
  textBaseline: "alphabetic",
};

export const PATH_CALLS = [
  ...["moveTo", "lineTo", "arc", "arcTo", "ellipse", "bezierCurveTo", "quadraticCurveTo", "roundRect"],
  ...["stroke", "strokeRect", "fillText", "strokeText"],
];
export const PIXEL_CALLS = ["getImageData", "putImageData", "isPointInPath", "isPointInStroke"];
const MODELLED_CALLS = [
  ...["save", "restore", "reset", "translate", "scale", "rotate", "transform", "setTransform", "resetTransform"],
  ...["beginPath", "closePath", "rect", "clip", "fill", "fillRect", "clearRect", "drawImage"],
];

export class ImageData {
  constructor(...args) {
    const data = typeof args[0] === "object" ? args.shift() : null;
    this.width = args[0];
    this.height = args[1] ?? data.length / 4 / this.width;
    this.data = data ?? new Uint8ClampedArray(4 * this.width * this.height);
  }
}

export class Gradient {
  colours = [];

  addColorStop(_offset, colour) {
    this.colours.push(colour);
  }
}

/** The calls that draw nothing and read no pixels. */
export const HARMLESS = {
  createLinearGradient: () => new Gradient(),
  createRadialGradient: () => new Gradient(),
  createConicGradient: () => new Gradient(),
  createPattern: () => ({ setTransform() {} }),
  createImageData: (width, height) => new ImageData(width.width ?? width, width.height ?? height),
  measureText: () => ({ width: 0 }),
  setLineDash() {},
  getLineDash: () => [],
};

const doingNothing = (names) => Object.fromEntries(names.map((name) => [name, () => {}]));

const INERT = {
  ...STYLES,
  ...HARMLESS,
  ...doingNothing([...MODELLED_CALLS, ...PATH_CALLS, ...PIXEL_CALLS]),
  getImageData: (_x, _y, width, height) => new ImageData(width, height),
  getTransform: () => ({ a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 }),
};

export const inertContext = (canvas) => Object.assign(Object.create(INERT), { canvas });

export class Path2D {}
Object.assign(Path2D.prototype, doingNothing([...PATH_CALLS, "rect", "closePath", "addPath"]));
