"""The parts that both detectors share."""
