"""Sentence frames that govern a clause, or leave it free.

Denials, doubts and conditions are rare in news. Putting real sentences into these frames gives the
reader many more of them, with labels that hold by construction. "|" marks an EDU boundary.
"""

import random
import re

_SLOTS = {
    "who": "officials/the company/she/he/researchers/the minister/they/police/the report/doctors/"
    "the agency/the authors/we/a spokesman/the board/residents/the study/her father/analysts",
    "said": "said/announced/confirmed/reported/found/showed/explained/noted/revealed/admitted",
    "say": "say/confirm/show/find/report/announce/state/prove/admit/conclude/reveal/establish",
    "doubted": "denied/doubted/disputed/claimed/alleged/feared/hoped/believed/thought/suspected/"
    "assumed/pretended/imagined/dreamed/wished/joked/speculated/insisted/argued/suggested/"
    "predicted/worried/guessed/supposed/contended/maintained/boasted/implied/hinted/expected/"
    "proposed/refuted/denies/doubts/claims/alleges/fears/believes/thinks/suspects/hopes/"
    "was convinced/had been led to believe/liked to think/wanted people to believe/lied",
    "wrongly": "never/falsely/wrongly/mistakenly/incorrectly/allegedly/supposedly/jokingly/"
    "erroneously/reportedly/initially/once/rarely",
    "did not": "did not/could not/would not/cannot/failed to/refused to/declined to/has yet to/"
    "was unable to/may/might/hoped to/tried to/set out to/is expected to/never meant to",
    "nobody": "nobody/no one/no study/none of them/few experts/neither side/nothing/legend/"
    "a fake letter/some people/a discredited paper/the hoax/an old tale/conspiracy theorists",
    "unreliable": "the advert/the email/the novel/a blog post/the leaflet/a chain letter/the song/"
    "astrologers/many people/critics/sceptics/his rivals/a psychic/the salesman/a stranger/trolls/"
    "the horoscope/the film/a tweet/the label/believers/an anonymous note/the fraudster/gossips/"
    "the script/the poster/a viral video/the brochure/the cult/opponents/the proverb/the fable",
    "says": "says/said/say/states/tells us/announced/reported/explains/shows/writes",
    "manner": "in fun/without proof/ironically/as a prank/in error/under duress/in character/"
    "in his sleep/at first/tongue in cheek/for effect/on no evidence/misleadingly/deceitfully/"
    "by accident/prematurely/years ago/in a sketch/dishonestly/with a wink/optimistically",
    "yet": "but/although/though/yet/even though",
    "contradiction": "experts disagree/the tests showed the opposite/the records differ/"
    "nobody believed it/she later took that back/the video proved him wrong/others deny it/"
    "an audit found the reverse/that has been disputed/the evidence is thin",
    "threat": "one more delay/another bad year/a single mistake/one wrong move/two more wins/"
    "push the lever/miss one payment/ignore the warning/give it a week/take away the subsidy",
    "scope": "weather allowing/given time/subject to approval/apart from a few cases/"
    "with some exceptions/other things being equal/on average/in the best case/at a guess/"
    "counting refunds/ignoring tax/measured by weight/absent a deal/compared with last year",
    "idea": "claim/idea/rumour/rumor/notion/theory/belief/suggestion/allegation/report/story/"
    "assumption/hypothesis/charge/accusation/view/impression/fear/possibility/speculation",
    "rejected": "rejected/dismissed/denied/debunked/questioned/spread/investigated/ruled out/"
    "tested/retracted/played down/challenged/disproved/withdrew/laughed off",
    "unsure": "unlikely/false/untrue/not true/doubtful/possible/conceivable/a myth/a lie/not clear/"
    "hard to believe/a misconception/rumoured/often said/widely assumed/not the case/unproven/"
    "improbable/a mistake to think/wrong to say/far from certain/a fallacy/nonsense/likely/alleged",
    "proof": "no evidence/little evidence/no sign/no proof/a risk/a chance/no guarantee/"
    "scant reason to think/speculation/a danger/some doubt/no indication/concern/talk/a rumour",
    "if": "if/unless/only if/provided that/as long as/so long as/assuming/whenever/in case/once/"
    "only when/when/until/on condition that/in the event that/where/only after/as soon as/"
    "every time",
    "event": "the vote passes/it rains/prices rise/the court agrees/funding is approved/you sign/"
    "the test is positive/both sides accept/demand falls/the alarm sounds/the buyer pays",
    "inverted": "had the vote passed/were prices to rise/should the court agree/had they known/"
    "should demand fall/were it legal/without that money/but for the storm/barring a delay",
    "hedge": "in theory/in the novel/in his dream/at worst/at best/on paper/in mice/supposedly/"
    "allegedly/perhaps/according to legend/under the proposal/in rare cases/in this scenario/"
    "for children under five/with luck/ideally/in the film/according to the rumour/in principle/"
    "in the simulation/by some accounts/to hear him tell it/in some regions/at first glance",
    "retraction": "but that is not true/but this was a lie/which turned out to be false/"
    "or so it seemed/or so he thought/at least in theory/but only on paper/a claim that is false/"
    "according to a hoax/the story goes/but only in rare cases/which is a myth/if he is right",
    "aside": "which is a record/which pleased the owners/prompting an inquiry/ending a long row/"
    "which came as a relief/leaving two people hurt/including two in the north/up from last year/"
    "raising the total to nine/which helps the town/a move that angered unions/the first since May",
    "fact": "the roads were icy/costs have risen/the old one broke/the firm lost money/he resigned",
    "label": "myth/false claim/rumour/hypothesis/misconception/the lie was simple/fiction/"
    "one theory is this/worst case/here is what did not happen",
}
GOVERNING = (
    *["{who} {doubted} | that _"] * 4,
    *["{who} {doubted} | _", "_ , | {who} {doubted}"] * 2,
    "{who} {wrongly} {said} | that _",
    "{who} {wrongly} {said} | _",
    "_ , | {who} {wrongly} {said}",
    *["{who} {did not} {say} | that _"] * 2,
    "{nobody} {said} | that _",
    "{nobody} {said} | _",
    *["{who} {rejected} the {idea} | that _", "it is {unsure} | that _"] * 2,
    *["{unreliable} {says} | that _", "{unreliable} {says} | _", "_ , | {unreliable} {says}"] * 2,
    "{who} {said} {manner} | that _",
    "{who} {said} , {manner} , | that _",
    "_ , | {who} {said} {manner}",
    "{who} {said} | that _ , | {yet} {contradiction}",
    "{who} {said} | _ , | {yet} {contradiction}",
    *["_ , | {who} {said} , | {yet} {contradiction}"] * 2,
    "_ , | {yet} {contradiction}",
    "{fact} | after {who} {said} | _",
    "as {unreliable} {says} , | _",
    "{who} {doubted} | that {fact} | and _",
    "{who} {doubted} | {fact} , | and that _",
    "{threat} | and _",
    "{threat} , | and _",
    *["_ , | {scope}", "{scope} , | _"] * 2,
    "the {idea} | that _ | is {unsure}",
    "that _ | is {unsure}",
    "{who} {said} | it is {unsure} | that _",
    "there is {proof} | that _",
    "there is {proof} | _",
    *["{if} {event} , | _", "_ | {if} {event}", "{hedge} , _", "_ , | {retraction}"] * 2,
    "_ , | {if} {event}",
    "_ , {hedge}",
    "{if} _ , | {event}",
    "{inverted} , | _",
    "either _ | or {event}",
    "_ , | or {event}",
    "{who} asked | whether _",
    "it looked | as though _",
    "{label} : | _",
)
FREE = (
    *["{who} {said} | that _", "{who} {said} | _", "_ , | {who} {said}"] * 3,
    "{event} , | and _",
    "_ , | but {event}",
    "although {event} , | _",
    "although {fact} , | _",
    "{fact} , | and _",
    "_ , | and {fact}",
    *["_ , | {aside}"] * 2,
)


def fill(frame: str) -> list[str]:
    """RETURNS: The frame's words, with "_" where the clause goes."""
    filled = re.sub(r"\{(.+?)\}", lambda slot: random.choice(_SLOTS[slot[1]].split("/")), frame)
    return filled.split()
