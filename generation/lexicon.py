"""Words that exclude each other, for edits that need no model."""

_OPPOSITES = """
increase/decrease increased/decreased increases/decreases increasing/decreasing increase/reduce increased/reduced
increases/reduces increasing/reducing increase/reduction increasingly/decreasingly rise/fall rose/fell rising/falling
grew/shrank growing/shrinking growth/decline expand/shrink expanded/reduced expansion/contraction raise/lower
raised/lowered more/less more/fewer most/least majority/minority maximum/minimum many/few high/low higher/lower
highest/lowest highly/barely large/small larger/smaller largest/smallest big/small bigger/smaller biggest/smallest
greater/lesser great/slight huge/tiny major/minor long/short longer/shorter longest/shortest wide/narrow
broad/narrow widely/rarely deep/shallow thick/thin heavy/light heavier/lighter heavily/lightly strong/weak
stronger/weaker strongest/weakest strongly/weakly strength/weakness strengthen/weaken strengthened/weakened
fast/slow faster/slower quickly/slowly rapid/slow rapidly/slowly gradual/sudden gradually/suddenly early/late
earlier/later earliest/latest before/after first/last initial/final beginning/end began/stopped begin/stop
started/stopped start/stop continue/cease continued/ceased previous/following past/future old/new older/younger
oldest/youngest older/newer young/old ancient/modern traditional/modern temporary/permanent temporarily/permanently
always/never often/rarely usually/rarely frequently/rarely commonly/rarely generally/rarely typically/rarely
common/rare frequent/rare above/below inside/outside within/outside inner/outer internal/external upper/lower
interior/exterior top/bottom front/rear left/right forward/backward near/far close/distant horizontal/vertical
north/south east/west northern/southern eastern/western northeast/southwest northwest/southeast urban/rural
domestic/foreign local/global national/local import/export imports/exports imported/exported input/output
hot/cold warm/cool warmer/cooler warming/cooling heating/cooling wet/dry humid/dry dark/bright day/night
morning/evening summer/winter hard/soft easy/difficult easier/harder simple/complex cheap/expensive rich/poor
wealthy/poor wealth/poverty good/bad better/worse best/worst positive/negative positively/negatively
superior/inferior advantage/disadvantage advantages/disadvantages benefit/harm beneficial/harmful safe/dangerous
success/failure successful/unsuccessful succeeded/failed won/lost win/lose winning/losing victory/defeat gain/loss
gained/lost gains/losses profit/loss retained/lost keep/lose improve/worsen improved/worsened improving/worsening
support/oppose supported/opposed supports/opposes supporting/opposing support/opposition supporters/opponents
accept/reject accepted/rejected approved/rejected approval/rejection adopted/abandoned agree/disagree agreed/refused
allow/forbid allowed/forbade allows/forbids allowing/forbidding permitted/prohibited allowed/banned enable/prevent
encourage/discourage encouraged/discouraged encouraging/discouraging promote/suppress promoted/suppressed
promoting/suppressing stimulate/inhibit help/hinder helped/hindered cause/prevent caused/prevented causes/prevents
causing/preventing protect/endanger protected/endangered attack/defend attacked/defended offensive/defensive
praised/criticized praise/criticism confirmed/denied include/exclude included/excluded including/excluding
add/remove added/removed adding/removing create/destroy created/destroyed creating/destroying creation/destruction
built/demolished established/abolished formed/dissolved open/closed opened/closed opening/closing join/leave
joined/left enter/leave entered/left united/divided unite/divide combined/separated together/separately buy/sell
bought/sold buying/selling send/receive sending/receiving absorb/emit attract/repel accelerate/slow remember/forget
love/hate friends/enemies allies/enemies friendly/hostile peace/war peaceful/violent life/death living/dead
birth/death presence/absence present/absent same/opposite similar/different similarities/differences true/false
real/imaginary natural/artificial public/private publicly/privately voluntary/compulsory optional/mandatory
general/specific full/partial complete/partial fully/partly completely/partly entirely/partly single/multiple
individual/collective active/passive liberal/conservative religious/secular civilian/military male/female men/women
man/woman boys/girls father/mother son/daughter husband/wife brother/sister adults/children physical/mental
primary/secondary senior/junior analog/digital manual/automatic solid/liquid written/oral
subset/superset protection/destruction overwhelming/little
decisive/indecisive spontaneous/deliberate cooperation/competition intense/mild severe/mild harsh/mild
legal/illegal possible/impossible able/unable ability/inability likely/unlikely direct/indirect directly/indirectly
dependent/independent formal/informal official/unofficial equal/unequal equality/inequality stable/unstable
stability/instability popular/unpopular known/unknown necessary/unnecessary important/unimportant fair/unfair
significant/insignificant effective/ineffective efficient/inefficient sufficient/insufficient limited/unlimited
regular/irregular visible/invisible accurate/inaccurate correct/incorrect consistent/inconsistent willing/unwilling
available/unavailable reliable/unreliable constitutional/unconstitutional conscious/unconscious organic/inorganic
"""
_KINDS = """
January February March April June July August September October November December
Monday Tuesday Wednesday Thursday Friday Saturday Sunday
Europe Asia Africa Australia Antarctica
European Asian African Australian
France Germany Spain Italy Portugal Greece Poland Russia Sweden Norway Denmark Austria Belgium Switzerland Hungary
England Scotland Ireland Wales
Britain France Germany Spain
China Japan India Korea Vietnam Thailand Indonesia Pakistan Tibet Mongolia Myanmar Nepal
Egypt Iran Iraq Israel Syria Turkey Libya Morocco Nigeria Kenya Ethiopia Afghanistan
Canada Mexico Brazil Argentina Chile Peru Cuba Colombia
French German Spanish Italian Portuguese Greek Polish Russian Swedish Dutch English Danish Irish
British American Canadian Mexican Soviet French
Chinese Japanese Indian Korean Persian Turkish Egyptian
Latin Greek Arabic Hebrew Sanskrit
Roman Byzantine Ottoman Persian
London Paris Berlin Rome Madrid Vienna Moscow Amsterdam Athens Lisbon Brussels Warsaw
Boston Chicago Philadelphia Detroit Houston Seattle Miami Atlanta Denver
California Texas Florida Ohio Virginia Alabama Michigan Arizona Kansas Oregon Alaska Massachusetts
Atlantic Pacific Arctic Mediterranean Baltic Caribbean
Christian Muslim Jewish Buddhist Hindu
Christianity Islam Judaism Buddhism Hinduism
Christians Muslims Jews Buddhists Hindus
Catholic Protestant Orthodox
Democratic Republican
Democrats Republicans
Earth Mars Venus Jupiter Saturn Neptune
red green blue yellow purple
gold silver copper iron zinc aluminium
oxygen hydrogen nitrogen helium
sodium potassium calcium magnesium
heart liver kidney brain stomach
protons electrons neutrons
seconds minutes hours days weeks months years decades centuries
daily weekly monthly
economic political religious military
smallpox cholera malaria typhus measles plague tuberculosis
wheat rice maize barley cotton tobacco sugar
coal oil timber gas
water air steam sand
bacteria viruses fungi parasites
plants animals minerals
teachers doctors lawyers soldiers farmers merchants priests
rivers mountains forests deserts
schools hospitals churches prisons factories
television radio newspapers
music painting poetry architecture
physics chemistry biology geology mathematics
pressure temperature volume density
mass velocity charge
time space
"""

OPPOSITES: dict[str, list[str]] = {}
for _pair in _OPPOSITES.split():
    _left, _right = _pair.split("/")
    OPPOSITES.setdefault(_left, []).append(_right)
    OPPOSITES.setdefault(_right, []).append(_left)

# From a word to others of its kind. A word on two lines goes with the first.
SIBLINGS: dict[str, list[str]] = {}
for _line in _KINDS.strip().splitlines():
    for _word in _line.split():
        SIBLINGS.setdefault(_word, [other for other in _line.split() if other != _word])
