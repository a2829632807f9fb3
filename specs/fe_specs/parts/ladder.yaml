# The zoom ladder, which a suite takes with `include: [ladder]`.
params:
  spacings:
    type: array
    items: {type: integer, minimum: 1, maximum: 1048576}
    minItems: 2
    maxItems: 16
    default: [204800, 2048, 512, 128, 1]
    about: The metres between cells at each step of the ladder, coarsest first.
  max_width: {type: integer, minimum: 384, maximum: 16384, default: 3840, about: The widest canvas in cells.}
  max_height: {type: integer, minimum: 216, maximum: 16384, default: 2160, about: The tallest canvas in cells.}

profiles:
  ladder-b:
    about: "Five steps: 204,800, 2,048, 512, 128 and 1 m."
  ladder-a:
    about: "Six steps: 204,800, 2,048, 512, 128, 64 and 1 m."
    params: {spacings: [204800, 2048, 512, 128, 64, 1]}
  ladder-c:
    about: "Four steps: 204,800, 512, 128 and 1 m."
    params: {spacings: [204800, 512, 128, 1]}
