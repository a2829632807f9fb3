"""Caches of canvases that are never the source of truth: one in memory, one on disk, and one policy for both.

cache = ClientCache("atlas_cache", Policy(idle_s=[14 * 86400], budget_bytes=256 << 20))
fields = cache.get(Key(1, seed, "luna", 2, (0, 0), (390, 844)), lambda: {"elevation": png})
cache.close()
"""

from fe_reference.cache.base import Cache
from fe_reference.cache.client import ClientCache
from fe_reference.cache.entry import Fields, Key
from fe_reference.cache.policy import Policy
from fe_reference.cache.server import ServerCache

__all__ = ["Cache", "ClientCache", "Fields", "Key", "Policy", "ServerCache"]
