"""What a server has, and whether a model on it is set up to use tools."""

from tooljudge.doctor.diagnosis import Diagnosis, diagnose, examine, render_diagnosis

__all__ = ["Diagnosis", "diagnose", "examine", "render_diagnosis"]
