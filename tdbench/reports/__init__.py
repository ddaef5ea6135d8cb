"""Tables, plots and pages drawn from saved records. Nothing here runs a model."""
