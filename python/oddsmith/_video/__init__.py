"""`VideoSlot`, and what playing one gives."""

from .rounds import Prize, Round, Step
from .slot import VideoSlot

__all__ = ["Prize", "Round", "Step", "VideoSlot"]
