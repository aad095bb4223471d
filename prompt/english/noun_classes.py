"""What nouns stand for, by lemma. A noun in no class is an ordinary thing."""

from .tags import wordset

FEMALE = wordset("""
    woman girl lady mother mom grandmother grandma sister daughter wife bride queen princess
    aunt niece granny girlfriend schoolgirl cowgirl empress duchess priestess sorceress geisha
    hostess stewardess policewoman huntress maiden muse mum
    actress ballerina witch waitress nun goddess heroine mermaid businesswoman female maid
    granddaughter stepmother housewife widow bridesmaid saleswoman spokeswoman sportswoman
    horsewoman swordswoman anchorwoman seamstress enchantress countess baroness matriarch
    damsel valkyrie lass
""")
MALE = wordset("""
    man boy guy gentleman father dad grandfather grandpa brother son husband groom king prince
    uncle nephew boyfriend schoolboy emperor duke lord priest waiter butler lad dude
    monk wizard cowboy businessman fisherman policeman fireman male grandson stepfather widower
    bachelor patriarch friar pope bishop rabbi imam sultan baron warlock gent
""")
PEOPLE = (FEMALE | MALE) | wordset("""
    person people individual figure character child kid baby toddler teen teenager adult friend
    couple family crowd parent student teacher chef cook baker doctor nurse farmer worker
    dancer singer player runner skier surfer skater skateboarder snowboarder swimmer diver rider
    driver hiker climber boxer fighter soldier warrior knight samurai ninja pirate astronaut
    pilot sailor officer detective athlete painter vendor barista waiter model actor performer
    drummer gardener explorer traveler traveller pedestrian passenger customer hero superhero
    firefighter photographer reporter engineer mechanic carpenter potter blacksmith tailor
    architect clown elf giant zombie ghost alien robot android cyborg angel fairy someone
    colleague team audience spectator goalkeeper acrobat gymnast jogger hunter sorcerer
    captain guard coach visitor shopper commuter protagonist duo pair human stranger
    infant newborn youngster youth elder senior twin sibling partner companion lover neighbor guest
    tourist bystander onlooker villager citizen resident patient client employee manager boss ceo
    professor lecturer researcher scholar lawyer judge juror surgeon medic paramedic cashier clerk
    salesman shopkeeper merchant butcher barber hairdresser bartender chauffeur courier janitor
    plumber builder miner welder sculptor writer author poet designer programmer hacker gamer
    streamer vlogger blogger influencer presenter announcer interviewer newscaster rapper dj
    conductor composer juggler jester mime wrestler referee umpire batter pitcher striker sprinter
    racer biker skydiver mountaineer backpacker camper wanderer adventurer nomad shepherd rancher
    sheriff cop robber thief burglar bandit outlaw gangster assassin spy agent sniper commander
    gladiator viking archer paladin mage shaman druid monarch pharaoh villain enemy opponent
    survivor prisoner victim beggar matador torero lifeguard trainer instructor ranger cosmonaut
    dwarf orc goblin troll ogre gnome demon devil vampire werewolf mummy skeleton wraith deity
    humanoid mech mecha droid avatar mascot santa host critic witness royal cameraman fencer golfer
    bowler cricketer footballer quarterback goalie rower kayaker paddler snorkeler windsurfer
    paraglider parachutist weightlifter bodybuilder lifter jockey equestrian marathoner hurdler
    cheerleader breakdancer busker entertainer fiddler trumpeter preacher pastor pilgrim
    hermit scribe mentor apprentice tutor classmate teammate coworker roommate contestant
    competitor participant candidate challenger champion rival attacker defender intruder invader
    raider trooper stormtrooper paratrooper commando sergeant lieutenant colonel cadet veteran
    mercenary gunslinger bodyguard sentry spearman lancer crusader centurion legionary barbarian
    berserker ronin shogun jedi sith smuggler buccaneer investigator inspector constable deputy
    attorney senator mayor president minister diplomat executive entrepreneur banker accountant
    secretary assistant attendant concierge bellhop usher caretaker caregiver nanny babysitter
    housekeeper grocer brewer weaver cobbler jeweler woodworker lumberjack laborer labourer herder
    trucker angler aviator inventor astronomer philosopher broadcaster correspondent
    interviewee youtuber celebrity cosplayer partygoer reveler protester
    passerby patron buyer seller owner peasant servant schoolchild preschooler adolescent
    retiree grandparent grandchild cousin spouse newlywed buddy minifigure centaur minotaur cyclops
    golem ghoul genie nymph pixie leprechaun hobbit automaton
""")
ANIMALS = wordset("""
    animal creature beast pet dog puppy cat kitten horse pony cow bull calf sheep lamb goat pig
    chicken hen rooster chick duck duckling goose swan bird owl eagle hawk falcon crow raven
    parrot pigeon dove seagull gull sparrow hummingbird flamingo peacock penguin ostrich emu heron
    lion tiger leopard cheetah jaguar panther bear panda wolf fox deer elk moose rabbit bunny
    hare squirrel mouse rat hamster hedgehog raccoon otter beaver badger sloth koala kangaroo
    monkey ape gorilla chimpanzee elephant giraffe zebra rhino hippo camel llama alpaca bison
    buffalo antelope gazelle donkey mammoth bat fish goldfish koi shark whale dolphin seal
    octopus jellyfish crab lobster turtle tortoise frog toad snake lizard crocodile alligator
    dinosaur dragon unicorn monster insect bee butterfly moth dragonfly firefly ant spider
    ladybug beetle snail worm retriever corgi husky poodle labrador terrier cub capybara
    feline canine kitty pup doggy hound beagle bulldog pug dachshund chihuahua dalmatian collie
    spaniel greyhound shiba samoyed pomeranian tabby stallion mare foal mule ox yak piglet boar
    turkey stork pelican puffin toucan macaw cockatoo robin finch woodpecker kingfisher vulture
    albatross magpie songbird lioness lynx cougar puma hyena coyote jackal reindeer stag fawn
    chipmunk ferret weasel meerkat lemur orangutan baboon chimp wombat quokka platypus possum
    armadillo porcupine skunk mole rhinoceros hippopotamus walrus orca manatee narwhal stingray eel
    salmon trout carp clownfish seahorse starfish squid shrimp axolotl gecko iguana chameleon cobra
    python serpent salamander t-rex tyrannosaurus raptor velociraptor triceratops phoenix griffin
    pegasus kraken yeti bigfoot kaiju godzilla wasp mosquito grasshopper caterpillar mantis
    scorpion bug predator gibbon macaque marmoset mandrill condor buzzard kestrel osprey starling
    wren thrush warbler cormorant egret ibis partridge pheasant quail parakeet budgie
    canary cygnet gosling mallard impala wildebeest warthog tapir okapi ibex caribou ocelot bobcat
    caracal dingo mongoose marmot chinchilla gerbil anteater aardvark pangolin wallaby wolverine
    porpoise beluga marlin tuna barracuda piranha manta newt tadpole viper anaconda rodent reptile
    primate mammal bumblebee honeybee hornet cicada centipede tarantula slug doberman rottweiler
    mastiff schnauzer mutt aardwolf bandicoot bonobo capuchin tamarin dormouse dromedary dugong
    echidna fennec groundhog jackrabbit lemming muskrat opossum oryx polecat shrew springbok
    stoat vole zebu colt filly steed mustang ewe heifer hog pinscher sheepdog whippet malamute akita
    tomcat wildcat bluejay jay cardinal chickadee cockatiel cuckoo lark nightingale oriole
    peahen sandpiper tern grouse dodo eaglet owlet cod catfish pike sardine mackerel hammerhead
    cuttlefish crayfish prawn krill nautilus terrapin gator caiman komodo skink boa mamba cockroach
    locust millipede termite larva pterodactyl pterosaur brachiosaurus diplodocus mastodon wyvern
    hydra gargoyle chimera leviathan critter hatchling
""")
VEHICLES = wordset("""
    vehicle car truck bus van taxi jeep suv train tram locomotive bicycle bike motorcycle
    motorbike scooter tractor boat ship yacht sailboat canoe kayak submarine plane airplane
    aircraft jet helicopter drone rocket spaceship spacecraft rover ambulance balloon kite ball
    automobile sedan coupe convertible supercar racecar hatchback limousine minivan pickup cab lorry
    firetruck tank bulldozer excavator forklift carriage wagon cart sled sleigh snowmobile moped
    trolley ferry speedboat raft gondola warship battleship steamboat vessel airliner biplane glider
    airship blimp zeppelin starship mothership shuttle ufo hovercraft craft roadster buggy rickshaw
    tuk-tuk tricycle unicycle motorhome streetcar monorail chariot stagecoach steamroller snowplow
    harvester dinghy catamaran schooner galleon frigate freighter tanker trawler cruiser
    bomber starfighter chopper atv humvee
""")
ANIMATE = PEOPLE | ANIMALS

ONLOOKERS = wordset("someone somebody audience spectator")
"""These are as often behind the camera as before it."""
CROWDS = wordset("people crowd everyone")

_DOGS = wordset("""
    dog puppy retriever corgi husky poodle labrador terrier beagle bulldog pug dachshund collie
""")
GENERIC = {
    **dict.fromkeys(("person", "individual", "protagonist"), PEOPLE),
    **dict.fromkeys(("figure", "character", "subject"), ANIMATE),
    **dict.fromkeys(("animal", "creature", "beast", "pet"), ANIMALS),
    **dict.fromkeys(("vehicle", "craft", "vessel", "aircraft"), VEHICLES),
    **dict.fromkeys(("dog", "pup", "puppy"), _DOGS),
    **dict.fromkeys(("cat", "kitty", "kitten"), wordset("cat kitten kitty tabby")),
    **dict.fromkeys(("woman", "girl", "lady"), wordset("lady ballerina actress model bride")),
    "car": wordset("sedan coupe convertible supercar racecar suv jeep taxi"),
    "ball": wordset("basketball football baseball volleyball"),
    "shoe": wordset("sneaker boot"),
    "phone": wordset("smartphone telephone"),
    "horse": wordset("stallion mare pony foal"),
    "fish": wordset("goldfish koi clownfish salmon trout carp"),
    "predator": ANIMALS,
    "feline": wordset("cat kitten lion tiger leopard"),
    "canine": _DOGS | {"wolf", "fox"},
    "bird": wordset("owl eagle hawk falcon crow raven parrot pigeon seagull sparrow hummingbird"),
}
"""Nouns that, after "the", may stand for an earlier one of these."""

CAMERAS = wordset("camera lens shot view viewpoint perspective pov cam")

GROUPS = wordset("""
    group pair couple herd flock pack school swarm crowd team family bunch pod litter trio fleet
    troop colony pride row line series cluster handful lot number dozen hundred thousand
    variety set collection stack pile piece kind type sort band gaggle convoy
""")
"""In "a pack of wolves howls", it is the wolves that howl."""

PICTURES = wordset("""
    video footage clip shot photo photograph picture image view portrait painting drawing
    animation render rendering illustration scene close-up closeup timelapse time-lapse film
    movie sketch silhouette recording capture depiction
""")

BODY = wordset("""
    hair head face eye eyebrow eyelash pupil nose mouth lip tooth tongue ear cheek chin neck
    shoulder arm elbow hand finger fist palm wrist chest waist hip leg knee foot toe body skin
    beard mustache ponytail braid tail wing feather fur mane paw claw hoof horn antler beak fin
    tentacle trunk whisker muscle wheel tire headlight engine propeller blade
    eyelid brow forehead jaw nostril throat torso belly thigh ankle forearm thumb fingertip knuckle
    limb snout muzzle tusk fang talon flipper plumage strand
""")
CLOTHES = wordset("""
    dress gown skirt shirt t-shirt blouse sweater hoodie jacket coat suit vest robe cloak cape
    scarf hat cap helmet hood mask pants trousers jeans shorts legging sock shoe boot sneaker
    heel glove belt tie uniform costume outfit attire clothes clothing armor armour glasses
    sunglasses goggles earring necklace bracelet backpack kimono apron sleeve veil spacesuit
    makeup lipstick swimsuit bikini raincoat gear cardigan blazer turtleneck tuxedo sweatshirt
    jumpsuit overalls tracksuit wetsuit bodysuit leotard tutu tunic corset poncho parka overcoat
    bathrobe pajamas sari shawl collar cuff hem beanie fedora beret bandana headband headdress
    headpiece tiara turban visor sandal slipper stocking mitten jewelry pendant garment
""")

PATHS = wordset("""
    street road path lane alley avenue highway sidewalk pavement trail track runway corridor
    hallway hall aisle river stream canal beach boulevard catwalk tunnel line alleyway pathway
    walkway promenade boardwalk coast coastline freeway
""")
"""To walk "down the street" is not to descend."""

PLACES = PATHS | wordset("""
    sky ground floor wall ceiling room kitchen bedroom studio office stage field meadow grass
    lawn garden yard backyard park forest wood woods jungle desert dune mountain hill slope cliff
    valley canyon cave island shore sea ocean lake pond pool city town village skyline
    cityscape landscape scenery countryside farm market square space horizon world environment
    terrain surface building skyscraper house home shop store cafe restaurant station bridge
    court stadium arena plain savanna wilderness nature window door doorway roof rooftop
    stairs staircase table desk counter land orchard harbor reef galaxy courtyard gym library
    classroom bathroom playground pasture airport campus museum
""")
ELEMENTS = wordset("""
    water wave rain snow ice fog mist haze smoke steam dust sand wind breeze air cloud light
    sunlight moonlight sunshine ray beam shadow reflection fire flame spark raindrop snowflake
    droplet particle ripple foam lightning storm traffic foliage leaf petal tree branch
    waterfall star weather blossom confetti glitter debris ember avalanche geyser blizzard torrent
    flood gust vapor vapour plume firework aurora rainbow surf tide
""")
SUBSTANCES = wordset("""
    water rain snow fog mist smoke steam dust sand wind light sunlight moonlight fire lava ink
    paint honey milk coffee tea wine oil syrup chocolate juice liquid blood sweat mud traffic
    hair fur fabric silk confetti foam grass lightning energy debris
""")
"""They need no article, so "honey drips" is a whole clause."""
SCENERY = PLACES | ELEMENTS
AGENTS = ANIMATE | VEHICLES | {"camera"}
NAMED = AGENTS | SCENERY | BODY | CLOTHES
LANDMARKS = wordset("tree house building table desk door bridge")
"""Scenery that is small enough to have something beside or above it."""

UNITS = wordset("""
    second minute hour day week month year century meter metre mile kilometer inch foot degree
    percent time fps frame mm cm km k p step bit pixel o'clock am pm y yo
""")
LIGHTS = wordset("""
    light lighting sunlight moonlight daylight candlelight backlight sunshine sunbeam spotlight lamp
    glow ray shadow silhouette aurora sunset sunrise firelight lamplight starlight
""")
SOUNDS = wordset("""
    sound audio music song melody tune score soundtrack voice vocal dialogue speech narration noise
    hum buzz murmur chatter laughter applause ambience echo chord beat bass synth whoosh
    cry scream
""")
ABSTRACT = (
    (PICTURES | (UNITS - {"foot"}))
    | wordset("""
    left right top bottom side front back middle center centre edge corner distance direction
    background foreground backdrop screen angle focus depth detail quality resolution style
    masterpiece lighting color colour tone contrast texture atmosphere mood ambiance ambience
    feeling sense emotion expression smile gaze look posture pose motion movement action speed
    pace rhythm energy beauty grace joy moment morning afternoon evening night midnight noon
    dawn dusk sunset sunrise spring summer autumn fall winter season way effect blur bokeh
    composition setting aesthetic art design pattern shape form size glow hue shade palette
    walk run ride turn break selfie trick game sport music song story life other rest place
    silence darkness realism grain solo perspective circle
    unison harmony mix touch end lapse zoom tilt dolly
    contact attention interplay presence essence vibe feel aura tension drama emphasis symmetry
    balance elegance charm warmth intensity clarity scale length width height layout arrangement
    framing cinematography camerawork theme narrative concept idea mystery nostalgia serenity
    tranquility excitement determination confidence demeanor stance identity appearance feature
    exposure saturation gradient highlight accent geometry sequence transition pacing version text
    title caption subtitle watermark overlay word material hairline impression outline spot patch
    hint glimpse trace blend array display
""")
    | SOUNDS
)

EQUIPMENT = CLOTHES | wordset("""
    pool chair rod pole board rink ring range room hall floor studio stick cane trail path track
    lane route course machine equipment kit bag pad mat rope wall area spot lot zone pan pot
    table station platform wheel pin alley field ground site school class lesson competition
    contest style technique skill move pose position posture speed direction motion movement
    shot angle point view effect hill door boat card gesture suit net lure sequence
""")
"""After these, an -ing word gives a purpose or a shape: "running shoes", "rolling hills"."""
