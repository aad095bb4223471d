"""What verbs mean, by lemma. A verb in no class is an action."""

from .tags import wordset

STATES = wordset("""
    be have seem appear remain wear feature show depict showcase highlight emphasize emphasise
    suggest evoke convey create add enhance contain include consist comprise resemble represent
    symbolize exude embody capture reveal provide offer give contrast complement match accentuate
    indicate imply hint reflect cast illuminate surround frame adorn line dot dominate define
    characterize mark lend contribute ensure allow let enable maintain keep stay belong exist
    know want need love like hate feel sense believe mean seek hope wish prefer own lack
    begin start continue try attempt finish proceed manage prepare tend cause help use
    focus center centre set locate situate nestle overlook border span tower loom fill cover
    bathe blanket shroud envelop encase obscure outline silhouette decorate compose render
    portray present illustrate demonstrate express underscore signify accompany blend
    boast sport involve require serve balance exhibit possess inspire invite promise await
    trend win stun amaze captivate mesmerize enchant charm interest fascinate intrigue
    soothe calm please range measure remind echo sound say see hear notice recognize
    heighten amplify capitalize anchor punctuate permeate infuse imbue reinforce establish
    bustle blur light detail become experience assume end mirror
    preserve retain replace mimic imitate replicate emulate recreate reproduce reference
    deepen intensify elevate enrich soften accent underline foreground denote reminisce
    emanate emit project communicate impart instill instil immerse transport engage attract entice
    conclude isolate unify juxtapose
    counter offset differ vary depend relate refer result occur happen prevail
    predominate persist last endure survive deserve matter qualify achieve attain
    celebrate honor honour pay favor prioritize avoid refuse fail prevent limit restrict constrain
    imagine remember realize understand consider wonder decide expect intend plan dream suspect
    inhabit occupy populate house flank encircle enclose neighbor adjoin abut top crown
    dapple speckle tint tinge color colour suffuse saturate pervade drench brighten
    backlight spotlight lighten warm unveil expose betray belie mask hide conceal
    specify describe narrate document record symbolise characterise epitomize exemplify typify
    parallel rival compete harmonize resonate reverberate deliberate base style theme function
    pretend support stimulate divide accord entail facilitate foster control alternate
""")

POSTURES = wordset("""
    sit stand lie rest sleep nap lounge perch hang lean wait watch look gaze stare observe hold
    face glow shine gleam glisten glint shimmer sparkle twinkle glitter radiate relax recline
    pose enjoy listen think ponder contemplate admire meditate bask sunbathe park doze snooze
    cling grip clutch cradle guard host study peer savor linger
""")
"""These have a subject and share its box, but there is no movement to strengthen."""

TRAVEL = wordset("""
    move go come run walk jog sprint dash race rush hurry speed stroll stride march hike trek
    wander roam amble saunter strut stomp stumble stagger limp tiptoe sneak creep crawl slither
    slink prowl scamper scurry scuttle dart bolt gallop trot canter waddle lumber pace charge
    hop jump leap bound bounce spring skip vault pounce lunge climb scale ascend descend rise
    fall drop sink dive plunge plummet tumble roll slide slip skid glide soar fly swoop hover
    float drift sail cruise swim paddle row wade surf ski skate skateboard snowboard cycle pedal
    drive ride travel head pass cross approach advance retreat flee chase follow circle orbit
    zoom zip streak shoot launch lift raise lower throw toss kick push pull drag tow carry hurl
    pan tilt track dolly truck crane sweep swing turn veer swerve steer weave shift scroll
    flow stream pour blow flutter chug accelerate hurtle whiz migrate navigate step dance
""")
"""These can take a direction."""

FLUID = wordset("""
    flow billow flutter ripple sway swirl drift float fall rise blow wave stream drip trickle
    cascade crash splash spray flicker flash flap wag swish trail bounce dangle rustle spin
    twirl whirl rotate roll lap surge churn bubble boil steam burn blaze melt spread scatter
    fly whip pulse pulsate undulate quiver tremble shake curl pour rush gush erupt explode
    bloom dance tumble swing move glide twitch blink pass filter spill burst crackle shift
""")
"""What hair, cloth, water and fire do by themselves."""

PROCESSES = wordset("""
    disintegrate evaporate condense freeze thaw wilt wither blossom unfurl unfold inflate deflate
    swell ignite smolder smoulder simmer fizz froth gush spurt ooze seep leak drizzle splatter
    sprinkle scud waft whoosh eddy spiral revolve oscillate vibrate shudder shiver wriggle writhe
    squirm jiggle bob teeter topple recede emerge depart arrive vanish disappear materialize
    dissipate disperse converge merge transform mutate levitate stampede gust lash thrash
""")
"""What things do by themselves, even when said before the noun: "the melting ice"."""

UNPURPOSED = wordset("billow flutter swirl spin rotate ripple flicker tumble drift fall crash sway")
"""These never name what a thing is for: a "billowing cape" moves, and "running shoes" do not."""

MOVEMENT = (TRAVEL | FLUID) | wordset("""
    wiggle wobble flip twist shatter crumble collapse dissolve expand shrink grow morph sprout
    clap nod bow punch fight box wrestle juggle dribble bark howl roar laugh cry scream sing
    graze peck nibble play brake land smile wink sizzle pop crack snap slam bump stretch
    knock open wake shrug yawn chew bite lick sniff buzz cheer march kneel crouch
""")
"""Likely to be verbs in a video prompt, and motion words even before a noun."""

PHYSICAL = (MOVEMENT | PROCESSES) | wordset("""
    adjust aim alight amass arc arch arrange assemble attach attack avert backflip bake balloon
    barrel bat batter bead beat beckon bend blast blot blush boom bore brandish break breathe bring
    bristle brush buckle budge build bulge bunch bury caress cartwheel carve catch cave change chip
    chomp chop clamber clamp clash clasp clatter claw clean clench click clink clip close clump
    coalesce coast coat cock coil collect collide comb compress congeal contort contract convulse
    cook corrode cough cram crease crest crinkle crisscross crumple crunch crush curve cut dab
    darken deform dent deploy detach detonate diffuse dig dilate dim dip disassemble discharge
    disengage dislodge dismantle displace distort divide dodge douse drain drape draw drill drink
    droop drum duck dump dunk dust dwindle eat ebb eject elongate embrace empty encroach engrave
    engulf enlarge enter entwine erase erode escape etch evolve exchange exhale exit expel extend
    extinguish fade fan fasten feed fidget fire fishtail flail flake flare flatten fleck flex flick
    flinch fling flit flood flop flush foam fog fold fork form fracture fragment fray frost frown
    fumble funnel furrow fuse gasp gather gesture giggle glitch gnaw gouge grab grasp grimace grin
    grind gulp gurgle gyrate hail halt hammer hand harden hatch haul heave hit hoist hook huddle
    hug implode inch inhale insert intertwine jab jerk jolt jostle judder jumble kiss knead knit
    lace latch lather lay leave lengthen liquefy load lock lodge loop loosen lurch materialise mend
    mix mold mop multiply narrow nudge nuzzle overflow overtake overturn paint pant part pat patter
    pause pave paw peel pelt penetrate perforate perk pet pick pierce pile pinch pirouette pivot
    place plop plough plow pluck plug point poke polish pool pound prance press prod prop propel
    protrude pry pucker puff pulverize pump puncture punt purse rack rain rake ram rattle reach
    rear rearrange reassemble rebound recoil redden reel reform regroup release remove reshape
    retract return reverse ricochet rip rock rocket rouse rove rub ruffle rumble rupture rust sag
    salute scan scoop scorch scramble scrape scratch screw scribble scrub scuff seal sear seize
    send separate settle sew shape sharpen shave shed shoo shove shower shred shrivel shuffle shut
    sift sigh signal singe sip skim slap slash slice slosh slough slow slump slurp smack smash
    smear smoke smooth smudge snag snatch sneeze snip snort snow soak sob solder solidify
    somersault spark spatter spew spit splat splay splinter split sputter squash squat squeeze
    squint squirt squish stab stack stain stamp startle stick stir stop straighten strew strike
    strip stroke struggle strum stutter submerge subside suck surface swallow swarm swat swipe
    switch swoosh take tangle tap tear tense thicken thin throb thrust thud thump tick tickle tie
    tighten tip toggle touch tousle trace transition trip tuck tug tweak type unbutton uncoil
    uncurl unfasten unhook unlock unplug unravel unroll unscrew untie unwind unwrap unzip vent warp
    wash weep weld wheel whisk whiten widen wince wind wipe wrap wrench wring wrinkle write yank
    zigzag rampage battle duel parry counterattack grapple tackle wallow burrow cower scuttle careen
    frolic cavort romp plod trudge scoot sway swagger shimmy twerk lob volley dribble pounce maul
    gobble munch devour nip preen flounder capsize handstand backpedal sidestep barge rappel abseil
    teleport zap dice mince grate whittle chisel sculpt doodle knot braid thread unbox unpack
    unsheathe sheathe holster reload rev drift brew
""")
"""These are actions whatever their subject. Others need a subject that can act."""

RISING = wordset("rise ascend climb raise lift levitate")
FALLING = wordset("fall descend sink drop dive plunge plummet lower")
PROPELLING = wordset("throw toss kick hurl lift raise lower drop launch turn tilt roll move swing")
"""With an object, it is the object that takes the direction."""
NOT_VERTICAL = {("speed", "up"), ("kick", "up"), ("pull", "up"), ("blow", "up"), ("chase", "down")}
CARRYING = wordset("wear hold carry clutch grip wield use ride drive play strum eat drink sip read")
PURSUIT = wordset("chase follow pursue trail stalk")
APPROACH = wordset("approach near")
FLIGHT = wordset("flee escape")

CAMERA_MOVES = wordset("pan zoom tilt dolly")
"""With no subject, these are the camera's."""
CAMERA_HEADINGS = wordset("in out left right up down forward backward back")

OBJECT_CONTROL = wordset("""
    teach help cause allow let make ask tell urge encourage force invite watch see send
    command train enable coax get
""")
"""In "teaches a child to ride", it is the object that rides."""

BARE_INFINITIVE = wordset("make let help watch see hear")
ING_COMPLEMENT = wordset("begin start keep continue stop finish go come sit stand lie enjoy try")

ON_THE_SPOT = wordset("""
    turn look glance gaze point tilt lean nod wave gesture reach bend twist spin rotate swivel face
    sway rock swing shake stretch bow peek peer aim smile scan
""")
"""With these, a direction says which way the subject faces or leans."""
VAGUE = wordset("step move go come shift pass head approach land speed pace charge spring zoom")
"""These take their subject somewhere only if the prompt says where."""
TRAVEL_WITH_OBJECT = wordset("""
    ride drive pedal sail row paddle steer pilot fly chase follow pursue cross climb descend ascend
    enter exit leave overtake walk jump leap surf ski skate swim roam wander traverse
""")
OF_CREATURES = wordset("""
    walk jog stroll waddle trot gallop hop swim eat drink graze chew sleep yawn bark meow sniff lick
    wave grin frown gesture shout whisper say grab hug kiss shrug clap bow sip sneeze wag purr growl
    smile laugh sing talk speak nod wink wear sit kneel crouch scamper scurry peck nibble strut
""")

FROM_AFAR = wordset("""
    watch look gaze stare glance observe face see spot notice eye study admire greet address answer
    ask tell call talk speak listen chase follow pursue trail stalk approach pass overtake circle
    orbit flee escape avoid dodge leave join meet lead guide accompany photograph film paint draw
    teach interview confront find discover point wave smile shoot scare startle signal await block
    track outrun race direct entertain ignore mimic
""")
"""These have an object, and need not touch it."""
HANDLING = wordset("use cover serve help balance give offer")
"""States that touch their object when a person is the subject."""
RECIPROCAL = wordset("""
    hug kiss embrace cuddle snuggle nuzzle wrestle fight grapple spar box tussle collide clash tango
    waltz high-five
""")
STRIKING = wordset("crash bump slam smash run ram")
"""To crash into a thing is not to be in it."""
CALLS = wordset("""
    chirp tweet twitter hoot caw quack cluck croak honk bark howl moo bleat buzz hum sing call cry
    chatter murmur wail blare
""")
"""What can be heard of things that are not seen."""
