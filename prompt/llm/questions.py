"""What a language model is asked. Every source of replies gets these same texts."""

from ..markup import blank_markup

CANVAS = 512

WORDS = """\
You mark up prompts for a video generator. Answer with one JSON object and nothing else.
"motion_words": each verb that shows an action, a movement or a change, camera moves included. \
Leave out verbs of being and having, and words for style or lighting.
"pairs": [subject, verb] for each verb. The subject is one noun; for a pronoun give its noun.
"counts": [number, noun] for each number of things.
Copy every word exactly as the prompt spells it, in the prompt's language.

Prompt: Two otters slide down a muddy bank while the camera pans left, soft lighting
Answer: {{"motion_words": ["slide", "pans"], "pairs": [["otters", "slide"], ["camera", "pans"]], \
"counts": [["Two", "otters"]]}}

Prompt: An old baker is kneading dough. She claps and flour drifts away.
Answer: {{"motion_words": ["kneading", "claps", "drifts"], "pairs": [["baker", "kneading"], \
["baker", "claps"], ["flour", "drifts"]], "counts": []}}

Prompt: {prompt}
Answer:"""

LAYOUT = """\
You plan where things are in a short video. Give six evenly spaced frames, one a line, and \
nothing else.
A box is [x, y, width, height] in pixels on a {canvas} by {canvas} canvas. [0, 0] is its top left \
corner, so y grows downwards.
Give one box to each person, animal or object that the prompt is about, and none to scenery, the \
camera or parts of a body. Name it with the prompt's own noun, in the prompt's language, and keep \
its id in every frame. Move it as the prompt says, obeying gravity and perspective. Leave it out \
of a frame in which it cannot be seen.

Prompt: A crab scuttles to the right below a hovering gull
Frame 1: [{{"id": 0, "name": "crab", "box": [20, 380, 130, 90]}}, \
{{"id": 1, "name": "gull", "box": [180, 60, 160, 110]}}]
Frame 2: [{{"id": 0, "name": "crab", "box": [88, 380, 130, 90]}}, \
{{"id": 1, "name": "gull", "box": [180, 52, 160, 110]}}]
Frame 3: [{{"id": 0, "name": "crab", "box": [156, 380, 130, 90]}}, \
{{"id": 1, "name": "gull", "box": [180, 60, 160, 110]}}]
Frame 4: [{{"id": 0, "name": "crab", "box": [224, 380, 130, 90]}}, \
{{"id": 1, "name": "gull", "box": [180, 68, 160, 110]}}]
Frame 5: [{{"id": 0, "name": "crab", "box": [292, 380, 130, 90]}}, \
{{"id": 1, "name": "gull", "box": [180, 60, 160, 110]}}]
Frame 6: [{{"id": 0, "name": "crab", "box": [360, 380, 130, 90]}}, \
{{"id": 1, "name": "gull", "box": [180, 52, 160, 110]}}]

Prompt: {prompt}
"""

QUESTIONS = {"words": WORDS, "layout": LAYOUT}


def question(about: str, prompt: str) -> str:
    one_line = " ".join(blank_markup(prompt).split())
    return QUESTIONS[about].format(prompt=one_line, canvas=CANVAS)
