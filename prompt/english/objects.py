"""Things with an outline, by lemma: those that a plan may give a box."""

from .tags import wordset

SETTINGS = wordset("""
    house cabin cottage hut tent barn tower lighthouse windmill castle temple church building
    skyscraper monument pillar fountain gate door portal hydrant mailbox lamppost streetlight
    carousel moon planet earth iceberg rock stone boulder log plank flower plant bush tree nest
    flag banner sign signpost logo table desk shelf bookshelf cabinet wardrobe dresser chandelier
""")
"""These are more often a part of the place than what a prompt is about."""

OBJECTS = SETTINGS | wordset("""
    apple orange banana lemon lime pear peach plum cherry strawberry grape melon watermelon mango
    pineapple coconut avocado tomato potato carrot onion pumpkin cucumber pepper mushroom broccoli
    cabbage egg cake cupcake cookie donut doughnut pie pizza burger hamburger sandwich hotdog taco
    loaf bread croissant pancake waffle dumpling sushi steak sausage cheese candy lollipop fruit
    bottle cup mug glass jar can bowl plate pot pan kettle teapot teacup vase pitcher jug flask
    goblet spoon fork knife tray basket bucket barrel crate box package parcel carton chest case
    suitcase briefcase bag handbag purse wallet backpack luggage gift envelope container tube
    chair armchair sofa couch bench stool bed
    toilet sink bathtub stove oven microwave toaster refrigerator fridge blender fan lamp lantern
    candle torch bulb clock watch hourglass mirror pillow cushion throne cradle
    phone smartphone cellphone telephone laptop computer tablet keyboard monitor television tv
    radio speaker headphone earbud microphone console controller typewriter printer device gadget
    machine machinery engine turbine gear cog magnet battery satellite telescope microscope
    book notebook newspaper magazine card letter map scroll pen pencil brush paintbrush scissors
    toothbrush comb umbrella key coin ring gem diamond crystal jewel pearl crown trophy medal
    perfume lipstick product shoe sneaker boot hat helmet mask
    hammer wrench screwdriver axe shovel broom ladder wheel tire anchor bell sword spear shield
    arrow gun rifle pistol cannon missile bullet bomb wand staff dagger
    guitar piano violin cello drum trumpet saxophone flute harp
    toy doll puppet marionette figurine statue sculpture bust mannequin snowman scarecrow
    football basketball baseball volleyball frisbee puck racket skateboard surfboard snowboard
    dice marble top yo-yo pinwheel pendulum domino bubble parachute sphere orb cube pyramid cylinder
    cone globe disc disk block brick pebble shell seashell feather leaf petal acorn pinecone seed
    skull meteor asteroid comet rose tulip sunflower daisy lotus lily dandelion cactus bonsai
""")
