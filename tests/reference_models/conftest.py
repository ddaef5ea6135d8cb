# MMOCR imports only after this.
import tdbench.reference_models  # noqa: F401
