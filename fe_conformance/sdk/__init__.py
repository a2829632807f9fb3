"""What a Python adapter imports. It needs only the standard library, so it runs under any Python from 3.10."""

from fe_conformance.sdk.adapter import Adapter, Rejected, Session, unimplemented
from fe_conformance.sdk.loop import serve

__all__ = ["Adapter", "Rejected", "Session", "serve", "unimplemented"]
