"""Labelled images on their way into MMOCR."""
