"""The disk host: every file call in a case's directory, and the faults and crashes that are made from them."""

from fe_conformance.disk.calls import Call
from fe_conformance.disk.crashes import Crash, Recording
from fe_conformance.disk.faults import After, Fail, Full, Handler, Kill, Killed, Plan
from fe_conformance.disk.host import Disk
from fe_conformance.disk.tree import Files

__all__ = ["After", "Call", "Crash", "Disk", "Fail", "Files", "Full", "Handler", "Kill", "Killed", "Plan", "Recording"]
