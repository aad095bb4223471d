"""Pictures and measurements: previews, sheets, side-by-side clips and motion."""
