"""The screen, and the requests and replies in flight."""

from fe_viewer.scenes.atlas.scene import AtlasScene

SCENE = AtlasScene
