"""What the editor's widgets ask. Each takes a node's inputs and answers as a run would."""

from ..reports import cached_reports, last_reports
from .boxes import read_boxes, write_boxes
from .schedule import plot
from .words import highlight, toggle

ROUTES = (highlight, toggle, read_boxes, write_boxes, plot, last_reports, cached_reports)
