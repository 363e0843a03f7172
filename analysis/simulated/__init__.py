"""Simulated students, who sit a rehearsal study by the same rules as real ones."""

from analysis.simulated.classroom import Attendance, simulate
from analysis.simulated.rehearsal import STAND_IN, rehearse

__all__ = ["STAND_IN", "Attendance", "rehearse", "simulate"]
