"""Words that can usually stand for each other. Small models cannot tell a synonym from a mere neighbour."""

import re
from collections.abc import Callable, Iterator
from itertools import permutations

from generation.changes import Change, with_article
from generation.wording import WORD

# A starred word has other common senses, so it may replace the rest of its group but is never replaced.
_VERBS = """
allow/permit enable/*allow assist/*help aid/*help attempt/*try remain/*stay require/*need obtain/acquire
construct/*create generate/produce establish/*create manufacture/*produce purchase/*acquire utilize/*use
demonstrate/*display indicate/*signal reveal/disclose declare/proclaim announce/*declare claim/assert argue/*contend
suggest/propose believe/*consider assume/presume examine/investigate/*study discover/*uncover identify/*recognize
determine/*establish describe/*characterize represent/*denote symbolize/*represent depict/portray mention/*note
discuss/*debate explain/*clarify reduce/decrease/*lower diminish/lessen/*reduce improve/enhance expand/enlarge
strengthen/reinforce modify/alter/*change transform/convert replace/*supplant eliminate/*remove destroy/*demolish
damage/harm protect/safeguard defend/*protect preserve/conserve maintain/*preserve retain/*preserve prevent/*stop
avoid/*evade prohibit/*ban restrict/limit govern/*rule manage/*administer supervise/*monitor provide/supply
distribute/*share transport/*carry transmit/*relay transfer/*move start/*commence commence/*start initiate/*start
launch/*start finish/*end conclude/*end cease/*stop halt/*stop terminate/*end continue/*proceed complete/*finish
occur/happen emerge/*appear seem/*appear connect/link attach/*fasten combine/merge unite/unify separate/*divide
divide/*separate collect/gather accumulate/*gather contain/*include include/*comprise involve/*entail possess/*own
incorporate/integrate select/*pick assign/allocate attain/achieve accomplish/achieve exceed/surpass want/*wish
intend/*plan aim/*intend decide/*resolve request/*ask refuse/*decline reject/*dismiss accept/*approve approve/*endorse
encourage/*promote promote/*encourage foster/*promote oppose/*resist attack/assault capture/seize conquer/*capture
die/*perish injure/*hurt rescue/*save punish/penalize criticize/*fault praise/*commend persuade/convince
oblige/*compel threaten/*menace respond/react reply/*respond inform/notify trigger/*provoke depend/rely
focus/concentrate emphasize/*stress ensure/guarantee verify/*check evaluate/assess calculate/compute predict/*forecast
expect/anticipate observe/*watch recall/remember comprehend/*grasp ignore/disregard reside/*live inhabit/*populate
relocate/*move depart/*exit abandon/*desert locate/*situate surround/encircle conceal/*mask repair/*fix
perform/*execute organize/arrange publish/*release display/exhibit educate/*instruct participate/*engage
collaborate/cooperate finance/fund donate/*contribute vary/differ resemble/*mirror imitate/mimic delay/postpone
accelerate/*hasten disappear/vanish anger/enrage solve/resolve recognize/acknowledge originate/*stem evolve/*develop
exploit/*use defeat/*vanquish adopt/*embrace implement/*enact enforce/*impose impose/*enforce propose/*suggest
recommend/*advise advise/*counsel demand/*require insist/*maintain assert/*claim contend/*argue confirm/*verify
prove/*demonstrate deny/*reject admit/*acknowledge concede/*admit promise/pledge warn/*caution accuse/*blame
condemn/denounce dominate/*control surrender/*capitulate liberate/*free imprison/*jail arrest/*detain expel/*banish
develop/*devise devise/*invent invent/*devise restore/*repair renovate/*restore extend/*expand broaden/widen
shorten/*reduce weaken/*undermine undermine/*weaken boost/*increase stimulate/*encourage inspire/*motivate
motivate/*inspire attract/*lure induce/*cause provoke/*trigger hinder/impede inhibit/*suppress suppress/*repress
obstruct/*block interrupt/*disrupt disturb/*disrupt eradicate/*eliminate abolish/*end cancel/*annul revoke/*repeal
exclude/*omit omit/*exclude ease/*relieve alleviate/relieve/*ease facilitate/*ease detect/*spot analyze/*examine
inspect/*examine explore/*investigate distinguish/differentiate classify/categorize define/*specify specify/*define
illustrate/*demonstrate imply/*suggest signify/*denote denote/*signify interpret/*construe communicate/*convey
convey/*communicate emit/*release discharge/*release rotate/*turn penetrate/*pierce adjust/*modify adapt/*adjust
revise/*amend amend/*revise simplify/*streamline constitute/*form comprise/*include encompass/*include
satisfy/*fulfill fulfill/*satisfy violate/*breach tolerate/*endure persist/*continue thrive/flourish migrate/*move
emigrate/*move pursue/*follow hire/*employ compensate/*reimburse prefer/*favor favor/*prefer honor/*respect
celebrate/*commemorate worship/*venerate admire/*respect dislike/*resent help/*aid try/*attempt need/*require
stay/*remain carry/*transport
"""
_NOUNS = """
country/nation area/region location/*place site/*location border/frontier coast/*shore building/*structure house/*home
residence/*home road/*route path/*route shop/*store resident/inhabitant student/pupil teacher/instructor
doctor/physician employee/*worker lawyer/attorney writer/author scholar/*academic expert/specialist enemy/foe
opponent/adversary rival/competitor supporter/*backer follower/adherent customer/client buyer/purchaser
owner/proprietor merchant/trader spouse/*partner ancestor/forebear visitor/*guest monarch/*sovereign company/*firm
corporation/*company organization/*body job/*occupation profession/*occupation movie/*film photograph/photo song/*tune
story/tale competition/contest car/automobile ship/*vessel airplane/*plane device/*appliance tool/*instrument
weapon/*armament method/technique approach/*method way/*manner manner/*way procedure/*process strategy/*plan
scheme/*plan goal/objective/*aim purpose/*aim task/*job duty/*obligation obligation/*duty responsibility/*duty
role/*function problem/*issue difficulty/*problem obstacle/barrier mistake/error fault/*flaw defect/flaw danger/hazard
risk/*danger result/outcome consequence/*result effect/impact reason/*cause benefit/advantage drawback/disadvantage
kind/type/*sort category/*class part/portion component/*part aspect/facet characteristic/trait/*feature
attribute/*trait amount/quantity proportion/*share idea/notion concept/notion belief/*conviction opinion/*view
viewpoint/perspective topic/*subject change/alteration modification/alteration reduction/decrease increase/*rise
improvement/enhancement link/connection relationship/*relation distinction/*difference similarity/resemblance
combination/*mixture disease/illness injury/*wound treatment/therapy medicine/medication conflict/*clash
dispute/disagreement battle/*fight attack/assault revolt/rebellion/uprising victory/*win treaty/*pact law/*statute
restriction/limitation ban/prohibition penalty/punishment era/*age phase/*stage beginning/*start origin/*source
attempt/*effort opportunity/*chance possibility/*chance ability/capability achievement/accomplishment
requirement/*need meeting/gathering speech/*address examination/*test answer/*response reply/*response income/*revenue
gift/*present edge/*rim hole/*opening rock/*stone forest/woodland speed/velocity district/*area neighborhood/*district
zone/*area government/*administration regime/*government ruler/*leader founder/*creator creator/*maker producer/*maker
manufacturer/*maker scientist/researcher colleague/*associate criminal/*offender critic/*detractor settler/colonist
tourist/*visitor traveler/*voyager spectator/*viewer institution/*establishment agency/*body
association/*society factory/*plant facility/*installation prison/jail harbor/*port street/*road substance/*material
material/*substance fragment/*piece organism/*creature machine/*device engine/*motor shape/*form version/*variant
example/*instance instance/*example style/*manner factor/*element feature/*characteristic event/*occurrence
incident/*event custom/*tradition tradition/*custom ritual/rite ceremony/*rite principle/*tenet doctrine/*teaching
claim/*assertion statement/*declaration proposal/*suggestion project/*undertaking initiative/*effort effort/*attempt
explanation/*account description/*account symbol/*sign feeling/*emotion emotion/*feeling intention/*intent
concern/*worry threat/*menace crime/*offense struggle/*fight protest/*demonstration journey/trip disaster/catastrophe
expense/*cost standard/*norm expansion/*enlargement transformation/*conversion assessment/evaluation
calculation/computation prediction/*forecast inquiry/investigation
"""
_FIXED = """
began/started/commenced begin/start begins/starts beginning/*starting begun/*started built/constructed build/construct
bought/purchased buy/purchase buying/purchasing chose/selected chosen/selected choose/select choosing/selecting
showed/demonstrated shown/demonstrated shows/*demonstrates gave/*provided give/*provide gives/*provides
giving/*providing kept/*retained keep/*retain keeping/*retaining sent/dispatched send/*transmit sending/*transmitting
found/*discovered find/*discover finding/*discovering thought/*believed think/*believe got/*obtained get/*obtain
getting/*obtaining made/*created make/*create making/*creating won/*secured grew/*expanded rose/*increased
fell/*dropped fought/battled taught/*instructed understood/comprehended understand/comprehend forbade/prohibited
forbidden/prohibited/banned hidden/concealed hide/conceal seen/*observed viewed/*seen considered/deemed/*regarded
perceived/*seen termed/*called named/*called known_as/called/referred_to_as located/situated wrote/authored
written/authored eat/consume eating/consuming eaten/consumed sought/*pursued individuals/*people persons/*people
films/movies men_and_women/women_and_men troops/soldiers goods/*products data/*information assistance/*help
aid/*assistance lack/absence shortage/scarcity wealth/riches freedom/liberty importance/significance use/*usage
production/*manufacture creation/*formation construction/*building establishment/*founding destruction/*devastation
protection/*defense trade/commerce farming/agriculture behavior/*conduct behaviour/*conduct clothing/clothes
personnel/*staff equipment/*gear permission/*consent strength/*power majority/*bulk remainder/*rest big/*large
larger/bigger largest/biggest huge/enormous/immense vast/*huge massive/*huge tiny/*minute main/principal/*chief
primary/*main crucial/vital/essential important/significant basic/fundamental entire/whole various/*different
diverse/varied different/*differing numerous/*many many/numerous several/*multiple additional/*extra extra/*additional
sufficient/enough adequate/*sufficient necessary/*needed mandatory/compulsory/obligatory specific/*particular
particular/*specific certain/*particular distinct/*separate identical/*same similar/comparable typical/*usual
usual/*normal normal/*ordinary ordinary/*normal rare/uncommon unusual/uncommon easy/*simple easier/simpler
complex/complicated obvious/evident exact/precise accurate/*precise fast/rapid/*quick quick/*rapid faster/quicker
swift/*rapid sudden/abrupt brief/*short lengthy/*long modern/*contemporary current/*present previous/*earlier
former/*previous prior/*earlier subsequent/*later initial/*first annual/yearly continuous/continual rich/*wealthy
wealthy/*rich impoverished/*poor expensive/costly cheap/inexpensive famous/renowned/well-known notable/noteworthy
prominent/*notable popular/well-liked powerful/*strong strong/*powerful stronger/more_powerful severe/*serious
harsh/*severe dangerous/hazardous harmful/damaging deadly/lethal illegal/unlawful suitable/appropriate
proper/*appropriate correct/*right incorrect/wrong useful/helpful likely/*probable broad/wide broader/wider
nearby/neighboring distant/faraway external/*outside internal/*inner global/worldwide native/indigenous
artificial/man-made sacred/holy sick/ill unable/not_able dominant/predominant considerable/substantial
about/*approximately approximately/roughly/*about nearly/almost mainly/primarily/chiefly/*mostly mostly/largely
predominantly/*mainly usually/normally/typically generally/*usually commonly/*frequently often/frequently
rarely/seldom sometimes/occasionally/at_times always/*invariably constantly/continually especially/particularly
completely/entirely/totally/fully partly/partially/in_part only/*solely solely/exclusively merely/*only simply/*merely
very/*extremely extremely/*very highly/*very relatively/comparatively fairly/*rather
significantly/considerably/substantially greatly/*considerably quickly/rapidly/swiftly gradually/*progressively
immediately/*instantly suddenly/abruptly easily/readily initially/at_first originally/*initially eventually/ultimately
finally/*eventually later/subsequently previously/formerly currently/presently today/nowadays
annually/yearly/every_year soon/*shortly shortly/*soon again/once_more actually/in_fact probably/*likely
perhaps/possibly/maybe clearly/evidently exactly/precisely deliberately/intentionally widely/broadly abroad/overseas
jointly/*together also/*additionally therefore/thus/hence/consequently however/*nevertheless moreover/furthermore
although/though/even_though while/whilst because/*since because_of/due_to/owing_to as_a_result_of/*because_of
despite/in_spite_of instead_of/rather_than such_as/*like like/*such_as including/*among_them for_example/for_instance
as_well_as/*and along_with/together_with in_addition_to/besides in_order_to/so_as_to so_that/in_order_that
prior_to/*before after/*following following/*after until/till during/in_the_course_of throughout/*across among/amongst
toward/towards within/*inside inside/*within beneath/underneath below/*beneath near/close_to next_to/beside
via/*through through/*via by_means_of/*through regarding/concerning more_than/*over over/*more_than less_than/*under
at_least/no_less_than a_number_of/*several a_lot_of/*many a_variety_of/a_range_of most_of/the_majority_of
the_majority_of/*most_of each/every everyone/everybody someone/somebody anyone/anybody no_one/nobody
each_other/one_another whenever/*when if/*provided_that must/*has_to must/*have_to should/ought_to
able_to/*in_a_position_to consists_of/is_made_up_of composed_of/made_up_of consisting_of/made_up_of
based_on/founded_on led_to/resulted_in lead_to/result_in leads_to/results_in leading_to/resulting_in
took_place/*occurred take_place/*occur takes_place/*occurs occurred/took_place carried_out/*performed
carry_out/*perform set_up/*established take_part/participate took_part/participated refers_to/*denotes
depending_on/*according_to compared_to/compared_with associated_with/linked_to related_to/*connected_to
responsible_for/in_charge_of in_return/in_exchange at_the_same_time/simultaneously percent/per_cent that/*which
in_which/*where and/*as_well_as upon/*on in_the_world/worldwide for_the_duration_of/*throughout
in_relation_to/with_respect_to/with_regard_to with_the_aid_of/with_the_help_of on_behalf_of/in_the_name_of
as_soon_as/*once as_long_as/so_long_as all_of_the/all_the at_the_end_of/at_the_close_of in_the_past/*formerly
a_form_of/a_kind_of/a_type_of a_series_of/a_sequence_of a_set_of/a_group_of a_few/*a_handful_of there_is/there_exists
there_are/there_exist there_was/there_existed in_accordance_with/*according_to not_any/*no became/came_to_be
become/come_to_be caused/brought_about cause/bring_about made_up/*constituted make_up/*constitute
came_from/originated_from come_from/originate_from comes_from/originates_from derived_from/*drawn_from
returned/*went_back died/passed_away tend_to/are_inclined_to used_to/*employed_to used_for/*employed_for
used_in/*employed_in used_as/*employed_as need_to/*have_to had_to/needed_to used/*utilized using/*utilizing
to_use/*to_utilize changed/*altered changing/*altering received/*got regularly/*routinely routinely/*regularly
officially/formally largely/*mostly heavily/*strongly strongly/*firmly severely/seriously extensively/*widely
slightly/*somewhat somewhat/*slightly increasingly/more_and_more simultaneously/concurrently
repeatedly/again_and_again permanently/*forever temporarily/for_a_time recently/lately traditionally/*customarily
essentially/basically fundamentally/*basically virtually/practically apparently/seemingly allegedly/supposedly
necessarily/*inevitably properly/*correctly correctly/*properly accurately/*precisely efficiently/*effectively
carefully/*cautiously independently/*separately separately/*individually equally/*evenly similarly/likewise
afterwards/*later thereafter/*afterwards earliest/*first oldest/*most_ancient greatest/*largest greater/*larger
higher/*greater high/*elevated great/*considerable leading/*foremost best/*finest bad/*poor real/*actual actual/*real
genuine/authentic false/untrue unique/*distinctive distinctive/*characteristic separate/*distinct single/*sole
sole/*only equivalent/*equal constant/*steady stable/*steady frequent/*common widespread/prevalent
extensive/*wide-ranging limited/*restricted minor/*small scarce/*rare abundant/plentiful possible/*feasible
potential/*possible available/*accessible effective/*efficacious traditional/*conventional conventional/*traditional
formal/*official legal/*lawful huge/*very_large hostile/*unfriendly friendly/*amicable peaceful/*nonviolent
wise/*prudent intelligent/*clever afraid/*fearful aware/*conscious willing/*prepared ready/*prepared empty/*vacant
wet/*damp dry/*arid cold/*chilly unknown/not_known unclear/*uncertain uncertain/*unsure impossible/not_possible
unlikely/improbable reasonable/*sensible relevant/pertinent essential/*necessary urgent/*pressing
temporary/*provisional surrounding/*neighboring adjacent/*neighboring remote/*distant ongoing/*continuing
came_into_existence/*came_into_being put_into/placed_into put_in/placed_in placed/*put brought/*carried spoke/*talked
withdrew/pulled_out rebuilt/reconstructed rebuild/reconstruct overthrew/*toppled undertook/*carried_out split/*divided
understanding/*comprehension thinking/*reasoning research/*investigation training/*instruction employment/*work
death/*demise poverty/*destitution support/*backing opposition/*resistance approval/*consent damage/*harm
pollution/contamination transportation/*transport cooperation/collaboration recognition/*acknowledgment
removal/elimination abolition/*ending collapse/*fall emergence/*rise as_part_of/*within in_terms_of/*with_respect_to
in_favor_of/in_support_of in_response_to/in_reaction_to in_line_with/in_keeping_with in_contrast_to/*unlike
apart_from/aside_from/except_for at_that_time/*then in_recent_years/*recently for_a_long_time/*for_long
in_general/*generally in_particular/*particularly a_lot/a_great_deal outside/*outside_of caused/*produced
influenced/*affected affected/*influenced formed/*created founded/established called/*named
"""


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "sh", "ch")) and word != "monarch" else "s")


def _with(ending: str) -> Callable[[str], str]:
    def inflect(word: str) -> str:
        if re.search(r"(?:[^i]mit|occur|^ban|^plan|^stop|^stem|^spot|pel|annul|control|transfer|prefer)$", word):
            return word + word[-1] + ending
        if word == "mimic":
            return "mimick" + ending
        if ending == "ed" and re.search(r"[^aeiou]y$", word):
            return word[:-1] + "ied"
        if ending == "ing" and word.endswith(("ee", "ie")):
            return re.sub("ie$", "y", word) + ending
        return word.removesuffix("e") + ending

    return inflect


SYNONYMS: dict[str, list[str]] = {}
for _groups, _forms in (
    (_VERBS, (str, _with_s, _with("ed"), _with("ing"))),
    (_NOUNS, (str, _with_s)),
    (_FIXED, (str,)),
):
    for _group in _groups.split():
        for _old, _new in permutations(_group.replace("_", " ").split("/"), 2):
            for _form in _forms if not _old.startswith("*") else ():
                SYNONYMS.setdefault(_form(_old), []).append(_form(_new.lstrip("*")))
_LONGEST = max(len(phrase.split()) for phrase in SYNONYMS)


def are_synonyms(old: str, new: str) -> bool:
    """Either may begin with an article that changed with it."""
    pair = old.lower(), new.lower()
    bare = re.sub(r"^an? ", "", pair[0]), re.sub(r"^an? ", "", pair[1])
    return any(second in SYNONYMS.get(first, ()) for first, second in (pair, bare))


def synonym_allowance(old: str, new: str, nats: float) -> float:
    """How much less likely a model may find the new phrase. Each added word costs some, however fitting."""
    return nats + 3 * max(0, new.count(" ") - old.count(" "))


def synonym_changes(text: str) -> Iterator[Change]:
    """Every listed replacement, except in names. The longest listed phrase at a place hides its own words."""
    words, at = list(WORD.finditer(text)), 0
    while at < len(words):
        start, size = words[at].start(), 1
        for last in reversed(range(at, min(at + _LONGEST, len(words)))):
            old = text[start : words[last].end()]
            opens = at == 0 and old[1:].islower() and not text[words[last].end() :].lstrip()[:1].isupper()
            if found := SYNONYMS.get(old.lower() if opens else old):
                for new in dict.fromkeys(found) if old != "and" or _ends_a_list(text, start) else ():
                    yield with_article(
                        text, Change(start, start + len(old), new.capitalize() if old[0].isupper() else new)
                    )
                size = last - at + 1
                break
        at += size


def _ends_a_list(text: str, at: int) -> bool:
    """Elsewhere "and" may join a pair, a name or two clauses: "between 3 and 5", "Trinidad and Tobago"."""
    before, after = text[:at], text[at + len("and") :]
    listing = re.search(r", (?:\S+ ){0,4}$", before) or re.match(r" (?:for |of |to )?(?:the|an?) ", after)
    goes_on = len(after.split()) > 8 or re.search(
        r",.| and |^ (?:\w+ed|as|then|well)\b| (?:is|are|was|were|has|had) ", after
    )
    return bool(listing) and not goes_on and not re.search(r"\b(?:between|both)\b", before)
