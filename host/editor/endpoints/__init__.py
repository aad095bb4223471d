"""What the editor's widgets ask. Each takes a node's inputs and answers as a run would."""

from .boxes import read_boxes, retime, write_boxes
from .runs import latest_runs
from .schedule import plot
from .words import highlight, toggle

ROUTES = (highlight, toggle, read_boxes, write_boxes, retime, plot, latest_runs)
