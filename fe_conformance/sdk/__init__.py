"""What a Python adapter imports. It needs only the standard library, so it runs under any Python from 3.10."""

import os

from fe_conformance.sdk.adapter import Adapter, Rejected, Session, unimplemented
from fe_conformance.sdk.loop import serve
from fe_conformance.sdk.store import StoreError

__all__ = ["Adapter", "Rejected", "Session", "StoreError", "serve", "unimplemented"]

if "FE_CONFORMANCE_FILES" in os.environ:
    from fe_conformance.sdk.file_calls import install

    install(os.environ["FE_CONFORMANCE_FILES"])
