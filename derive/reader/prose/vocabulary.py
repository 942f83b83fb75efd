"""The English that is understood. A word in no table is unknown, and may constrain what it describes."""

from __future__ import annotations

import re


def _any(table: str) -> re.Pattern[str]:
    """Whole words or phrases. In a phrase `_` is a space, and a final `*` any ending."""
    entries = (entry.replace("_", " ").replace("*", r"[\w-]*") for entry in table.split())
    return re.compile(rf"(?<![\w-])(?:{'|'.join(sorted(entries, key=len, reverse=True))})(?![\w-])")


# Cues: the last one before a formula gives its part.
ASSUMES = _any(r"""
    let(?!'s|\sus|\sme) suppose supposing assume assumed assumption define defines defined definition denote denoted
    denotes put (?<!can\s)write set fix take pick choose consider such_that s\.t\. that_satisf* which_satisf* satisfying
    subject_to restrict_(?:our\s)?attention_to convention wlog without_loss_of_generality
""")
QUALIFIES = _any(r"""
    given(?!\sby|\sas) where(?!\swe\s(?:got|get|obtain|found|had|show|saw))
    with for assuming letting setting taking choosing picking putting writing defining denoting
    substituting plugging_in here under at try
""")
CONDITIONS = _any("if when whenever provided (?:as|so)_(?:long|soon)_as unless in_the_case in_cases?_where case iff")
REASONS = _any("since because using use uses used recall recalling due_to the_fact follows_from")
CLAIMS = _any(r"""
    then thus hence therefore so consequently we_have we_get we_obtain we_find we_see we_can we_check we_conclude
    we_compute we_arrive one_has one_gets one_obtains get obtain gives give giving yields yield yielding becomes
    become follows implies imply shows show showing obeys turns leads reads equals evaluates simplifies reduces
    note notice observe(?=\s(?:that|⟦)) it_holds claim can_be means by_definition by_the_definition
    from_the_definition to_the_definition by_assumption by_the_assumption expands splits obviously clearly tells_us
    know_that given_by given_as let_us let_me let's can_write the_identity
    tak(?:e|ing)_(?:the\s)?(?:derivative|limit|log|expectation|gradient|square)*
""")
STIPULATES = re.compile(
    r"let|suppos|assum|such that|s\.t|.*satisf|subject|convention|wlog|without|if|when|provided|where|given"
)
UNIVERSAL = _any("for_all for_any for_every for_each for_real identity always expand* simplif*")
NOUN = re.compile(r"\b(?:an?|the|of) (?:[\w-]+ ){1,3}$(?<! is )(?<! that )(?<! case )(?<! condition )")
A_VERB = re.compile(r"\b(?:satisf(?:y|ies)|obeys?|ha(?:s|ve)) $")
STANDING = _any("throughout henceforth from_now_on in_what_follows in_the_sequel standing")
ONLY_HERE = _any(r"(?:this|the)_(?:(?:sub)?section|proof|example)")
# Its condition is over with the sentence, however the next one goes on.
HYPOTHETICAL = _any(r"would (?:done|follows|complete)_(?:if|provided|once) (?<=[,;]\s)(?:and|but|while|whereas)_if")
TURNS_TO_A_CASE = re.compile(r"\b(?:the case(?: of| where| that)?|restrict [a-z ]+ to|remains to [a-z ]+) ⟦\d+⟧\W*$")
TURNS_TO_A_PROOF = re.compile(r"\W*proof(?: of \w+ [\w.‹›]+)?\W*$|.{0,40}\b(?:prove|the proof of) (?:\w+ )?[‹\d]")
DENIES = re.compile(
    r"\b(?:non-?|not (?:necessarily |assumed |to |be )*|without )(convex|smooth|independen|lipschitz|symmetric)"
    r"|(?:\bare|^(?:in|for) the|^with|^for) (dependent|correlat(?:ed|ions?))"
)
LIFTS = re.compile(
    r"(?:^for (?:an? )?(?:general|signed)|\bnow allow (?:an? )?(?:general|arbitrary)) (?:[a-z]+ )?⟦(\d+)⟧"
    r"|^now let ⟦(\d+)⟧ be (?:any|an arbitrary) real"
)
STARTS_AFRESH = _any("let fix take pick consider given for_any for_all for_every for_each")
GOES_ON = re.compile(
    r"\W*(?:then|thus|hence|therefore|so|consequently|indeed|it follows|in th(?:is|at) case|this)\b|\W*⟦"
)
# Straight before a formula that puts into symbols what the sentence has supposed in words.
RESTATES = re.compile(r"\b(?:i\.e\.?|that is|namely|in other words|in symbols|in the sense that|meaning that)[,:]? $")
EXAMPLE = _any(r"for_instance for_example e\.g\. such_as say example")

# The sentence does not assert its formula, or asserts it in order to reject it.
NOT_ASSERTED = _any(r"""
    hope one_might students contradict* absurd* impossible \w+n't_(?:have|hold) unless except
    false wrong* incorrect* mistake* erroneous* fallac* tempt* naive* not_true not_hold not_have not_satisfy
    not_always not_in_general not_the_case not_follow not_imply cannot fails fail whether disprove counterexample*
    approximately roughly asymptotically modulo mod abuse
    up_to_(?!one|zero|⟦|iter|index|now|here|stage|epoch|(?:step|time|round)\s(?:⟦|\w\b)|th..\s(?:point|step|time))\w+
    to_first_order neglect* ignoring rounded rounding (?:find|spot)_the_(?:slip|error|flaw|bug) flawed
    not_correct beware suppressing_(?:\w+\s)?(?:constant|factor|term)* for_which_values? faux falsch* fals[oa]
""")
# Straight before a formula, or after it: the sentence speaks of it, and does not say that it holds.
SPOKEN_OF = re.compile(
    r"\b(?:(?:the|an) event|until|checks|tests|ideally|rules? out|either|⟧,? or|there (?:is|are|exists?) no\b[^,.]*"
    r"|(?:conjectured?|possible|(?:un)?likely|enough|happens?|probability|chance|claims|claimed) that"
    r"|recall\b.{0,80}\bwe used|(?:determine|find) all\b[^,.]*)(?: that)?[,:]? $|⟧,? or $"
)
DENIED = re.compile(r" ?(?:is violated|or (?:else )?⟦)")
# The same, for a formula that has no mean of its own.
IN_THE_MEAN = "(?:in (?:expectation|distribution|law)|on average)"
# What follows is a list of which not every item holds.
ALTERNATIVES = _any(r"""
    (?:one|any|some|which|none|either)_of_(?:the_following|these) are_(?:\w+\s)?equivalent true_or_false either:
""")

EVENTUALLY = _any("large_enough small_enough sufficiently")
# It holds back how a chain begins. The links after that are computed as in any other.
NOT_YET_ASSERTED = _any("would if_and_only_if iff equivalent_to only_if only_when suffices sufficient")
EXISTS = _any("for_some there_exist* there_is there_are")
GOAL = re.compile(
    r"\b(?:(?:to|will|shall|must|now) (?:now |first |next )?(?:show|prove|verify|check|establish)|claim"
    r"|we (?:\w+ )?(?:need|want|require)(?! to)|(?:need|want|have) to (?:bound|choose)[^,.]* so|are done if"
    r"|(?:goal|aim) is(?! to (?!show|prove))|(?:^|^(?:\w+,? )?we (?:first |next )?|once we )(?:show|prove|verify))"
    r"(?: by induction(?: on ⟦\d+⟧)?)? (?:that,? (?:for (?:all|every|any) ⟦\d+⟧, )?)?"
)
CHANCE = re.compile(
    r"\b(?:(?:with|except with|outside an event of) (?:the same |\w+ )?"
    r"(?:prob(?:abilit\w+|\.)?(?![a-z])|confidence(?= [⟦\da]))(?! (?:one|1)\b(?! ?[-/]))"
    r"(?! (?:mass|dens|dist|meas))(?: (?:at least|at most|greater than|no less than|exceeding|over \w+ \w+))?"
    r"(?: ⟦\d+⟧| [\d./]+)?|w\.h?\.?p\b\.?(?!\.? ?1\b))"
)
EVENT = re.compile(
    r"\b(?:(?:on|under|in|within|given|condition\w* on) (?:this|that|these|(?:the|an?) (?:[\w-]+ ){0,2}?) ?events?\b"
    r"(?: ⟦\d+⟧)?|(?:the )?event (?:⟦\d+⟧ |‹\d+› )?(?:holds|occurs|happens))"
)
THE_LAST_EVENT = re.compile(
    r"\b(?:(?P<itself>(?:on|under|in|condition\w* on) th(?:is|at) event)|outside (?:of )?th(?:is|at) event"
    r"|(?:on|in) (?:its complement|the complement(?: of th(?:is|at) event|ary event|(?=,))))"
)
OFF_THE_EVENT = _any(r"""
    (?:on|in|under)_(?:the|its)_(?:complement*|bad|failure) otherwise outside_(?:of\s)?(?:this|that|the)_event
    (?:event|⟦\d+⟧)_(?:fails|does_not_(?:hold|occur))
""")
# The sentence makes an assumption, as against speaking of one.
MAKES_AN_ASSUMPTION = re.compile(
    r"(?:^|[,;:] |\b(?:we|us|and|now|also|further|first|next|will|shall|may|can|always) )(?:assume|suppose)\b"
    r"|(?<!not )(?<!we )(?<!: )(?<!without )\bassuming\b|\b(?:is|are) assumed\b|\bwlog\b|without loss|w\.l\.o\.g"
)
LEADS_A_LIST = re.compile(
    r"\b(?:assum|suppos|satisf|such that|conditions|hypothes|requir)(?!.*\b(?:then|cases?|have)\b)"
)
GRANTS = re.compile(
    r"\b(?:under|assum\w+|suppose|let|if|as in|setting of|notation of|satisf\w+|conditions? of|given)\b"
)
OPENS_A_CASE = re.compile(r"\W*(?:(?:sub)?case\b|in (?:the (?:first|second|third|other|former|latter) case|case ⟦?\d))")
FOR_CONTRADICTION = _any(r"(?:for|towards?|by|of)_(?:an?_)?contradiction the_contrary suppose_not suppose_otherwise")
THE_OTHER_CASE = re.compile(
    r"\W*(?:(?:thus|so|hence|therefore|now|but),? )?(?:otherwise|else\w*|if not\b|(?:for|in) general\b|conversely"
    r"|(?:in|for) the (?:(?:remaining|other|general|opposite) (?:case|direction)|converse)|in (?:either|both|all) case"
    r"|(?:if|when) this (?:fails|does not|is not)|(?:suppose|assume|if),? instead|under the alternative"
    r"|(?:swapp|exchang|interchang|revers)ing the roles"
    r"|(?:without|we (?:\w+ )?(?:drop|remove|relax|avoid)) th(?:is|at|e) (?:\w+ )?(?:assumption|restriction))"
)
DROPS = re.compile(
    r"\W*(?:in general,? however|(?:but|however|now),? in (?:general|the general case)|even (?:if|when) th(?:is|at) "
    r"(?:fails|does not|is not)|we (?:now |next )?(?:turn|move|pass) to the general case"
    r"|(?:without|(?:dropp|remov|relax)ing|we (?:\w+ )?(?:drop|remove|relax)) th(?:is|at|e) (?:\w+ )?"
    r"(?:assumption|restriction|hypothesis))"
)
ONE_OF_TWO = re.compile(
    r"\W*(?:(?:now|but|however|whereas),? )?(?:under|for the|in the|with the) ((?<=under )⟦0⟧"
    r"|(?:first|second|third|former|latter|other) (?:method|algorithm|model|scheme|estimator|setting|regime))"
    r"(?:,| we\b)"
)
OBSERVED = re.compile(
    r"\b(?:(?:we|having|after|upon) (?:have )?(?:observ|see)\w*|given that|turns out that"
    r"|(?:observed|reali[sz]ed) (?:value|outcome)s?(?: is| are)?) (?:⟦\d+⟧,? (?:and )?)*$"
)
# A condition of which no formula is made.
IF_IN_WORDS = re.compile(
    r"\W*(?:(?:if|when|whenever|once|(?:in|on) (?:\w+ ){1,2}(?:where|when|which))\b(?! (?:we|one|again|more)\b)"
    r"[^⟦]{12,}(?=⟦0⟧)|for (?:non-?|strongly )?(?:convex|smooth|separable|bounded|independent|gaussian) \w+(?=,)"
    r"|.*⟧,? (?:provided|as long as|whenever) [^⟦]*$"
    r"|in the (?!general|other|first|second|last|latter|former)[\w-]+ (?:case|regime)(?=,)"
    r"|for (?:all )?(?:sufficiently \w+ ⟦0⟧|⟦0⟧ (?:\w+ enough|sufficiently \w+)))"
)
ENDS_THE_CASES = re.compile(
    r"\b(?:(?:both|either|all|each|every|any|two|three|these) cases?|the cases)\b"
    r"|^\W*(?:conclusion|in summary|altogether|putting (?:\w+ ){1,2}together)\b"
)
# "A function is convex if ...": the formula says what a word means.
DEFINES_A_WORD = re.compile(
    r"\b(?:(?:is|are) (?:said|called|termed)|we (?:say|call)|^an? .*\bis)\b.*\b(?:if|iff|when)\b"
)
TRIES = re.compile("set|consider")  # a number for a letter, which is a special case
CHOOSES = re.compile("choos|tak|pick|setting|plugging|substituting|with|for")
UPDATES = _any(
    "repeat updat* iterat* algorithm* method* rules? recurs* recurrence descent scheme sequence defined dynamics"
)
CONSEQUENCE = re.compile(r"then|thus|hence|therefore|so|consequently|impl|follows|yield|giv(?:es?|ing)$|in particular")

# The sentence's equations hold only loosely, or by a symmetry that its formulas do not show.
LOOSELY = _any(r"""
    dropping discarding omitting keeping_only retaining_only leading_(?:order|terms?) (?:higher|lower)[-\s]order
    lineari[sz]* truncat* absorbing_(?:the\s)?constants? redefining relabel* constants?_of_integration
    integer_division by_symmetry symmetric_(?:about|around) (?:even|odd)_functions? is_(?:even|odd) are_equal
    (?:drops?|cancels?)_out(?=:) from_zero einstein summation_convention converting in_binary in_base
    steady[-\s]state (?:in|at)_equilibrium in_the_limit in_the_(?:worst|best|symmetric)_case after_(?:normali|rescal)*
""")
# The rest of the section or proof may be absurd on purpose, or not about real numbers.
ANOTHER_WORLD = _any(r"""
    (?:for|towards?|by|of)_(?:an?_)?contradiction the_contrary suppose_not suppose_otherwise xor floating-point
    floating_point (?:find|spot)_the_(?:slip|error|flaw|bug|mistake)s? (?:common|typical)_(?:mistake|error|pitfall)s
    fallac* misconceptions?
""")
A_SYSTEM = _any("equations system constraints conditions")
SOLVE = _any("solve(?!_for) find_all find_the_values?")
AN_EQUATION = _any(r"""
    solve solves solving solution* to_zero equal_to_zero equate equating vanish* stationar* critical first-order
    optimality require* need needs want wish must constraint* condition conditions impos* ensure* guarantee*
    the_equation an_equation equations the_system (?<!square_)roots?_of find_all find_the_(?:values?|roots?|points?)
    model law balance*
    equilibrium boundary indifferent conservation break-even in_order goal curve circle ellipse surface
    plane hyperplane relation recurrence recursion
    (?:compar|match)ing_(?:the\s)?(?:coefficients|moments|powers)
""")
# Of those words, the ones that can make a demand of an inequality too.
A_DEMAND = _any("require* need needs want wish impos* ensure* in_order goal solve solving constraints? conditions?")
A_NAMED_REASON = _any("inequality ineq lemma theorem formula rule identity bound law")
# The sentence says what a word or a sign means, and its letters are only for that.
EXPLAINS = re.compile(
    r"\b(?:means? that|to mean|placeholder|shorthand|stands? for the (?:fact|statement)|denotes? that)\b"
)
CITES = _any(r"""
    lemma theorem proposition corollary assumption* hypothes* ‹\d+› ref numref cref equation construction
    by_definition the_definition previous* earlier above property properties plugging substitut* combining
""")

# Words that tie a symbol to others, or to a special value.
CONSTRAINS = _any(r"""
    minimi* maximi* minimum maximum optim* solution* solves root roots eigen* singular orthogonal orthonormal
    perpendicular unit unitary normali* standardi* cent(?:er|re)* project* idempotent estimat* residual* fitted mean
    means average* expect* variance* covariance* correlation deviation* moment* median quantile* mode density
    densities pdf pmf cdf exists? probabilit* distribut* likelihood posterior prior gradient* subgradient*
    derivative* antiderivative hessian jacobian inverse transpose norm trace determinant rank sum total product
    ratio difference remainder complement* conjugate largest smallest greatest least best closest nearest bound
    bounds bounded smooth* strongly lipschitz sub-?gaussian sub-?exponential martingale stationary stochastic markov
    indicator* binary boolean one-hot odd even prime divisor multiple periodic linear affine homogeneous harmonic
    involut* idempotent nilpotent symmetric skew* antisymmetric hermitian commut* diagonal triangular
    sorted ordered ascending descending unbiased
    uncorrelated independent identical* same equal copy copies complex imaginary identity basis fixed_point limit
    supremum infimum iterate* update* generated defined satisf* obey* chosen drawn sampled follow* gaussian normal
    uniform* rademacher bernoulli binomial poisson exponential entropy divergence kernel feasible not non-\w+ no
    never enough sufficiently universal absolute some appropriate* suitabl* proportion* fraction* frequenc* sides?
    angle* hypotenuse operator* field group ring
    chosen learn(?:ed|t) trained regret risk gap dual bits? signs? spins? labels? sphere simplex ball circle span
""")
HARMLESS = _any(r"""
    a an the any all each every two three four several other another its their our this that these those be is are
    was has have denote denotes as and or of on in to for with by at from we it given fixed arbitrary known unknown
    plain ordinary real reals real-valued scalar scalars number numbers constant constants parameter parameters
    value values point points variable variables quantity quantities term terms element elements entry entries
    coordinate coordinates component components coefficient coefficients weight weights vector vectors column row
    matrix matrices square function functions sequence sequences list data dataset datum sample samples observation
    observations observed measurement measurements input inputs output outputs feature features target
    targets response responses covariate covariates predictor predictors design score scores logit logits size sizes
    length lengths matching compatible dimension dimensions dimensional count counts step steps stepsize step-size
    rate rates learning noise level levels scale shape location threshold tolerance accuracy precision confidence
    radius margin horizon time times round rounds iteration iterations index indices trial trials regulari[sz]ation
    penalty strength temperature discount factor momentum batch population finite consists nonzero non-zero positive
    negative nonnegative non-negative strictly integer integers natural whole random deterministic non-random
    nonrandom integrable square-integrable measurable continuous differentiable twice used choosing setting taking
    letting putting substituting using loss error estimate training test examples classes slope intercept bias
    offset shift degree order power exponent base width depth height let take pick fix consider treat suppose assume
    write put set first now also just simply again both possibly general generic respectively reward rewards price
    cost amount mass speed velocity charge discrete valued so-called called initial current tuning hyper-?parameters?
    non-?empty usual standard above same(?=$) finite-dimensional
""")

# An unknown word may change the sense of its neighbours. These do not, whatever else they say.
LEAVES_ALONE = _any(r"""
    bounded smooth closed proper lipschitz sub-?gaussian sub-?exponential unbiased small large sufficiently distinct
    absolute universal symmetric continuously mutually independent identical identically distributed drawn sampled
    variance bound density objective such some more new further following same full-rank tall compact optimal
    adaptive numerical strictly convex concave lower-?semicontinuous coercive
""")
PLAIN_ADJECTIVES = _any("continuous measurable integrable fixed real real-valued finite known unknown deterministic")
# The words of grammar. A noun phrase ends at one.
FUNCTION_WORDS = _any(r"""
    an? the and or but nor if iff when whenever then so thus hence that which whose who where while since because
    as than of on in to for with without by at from over under between into about given except outside near along
    within inside via per after before through using having satisfying such(?!-) is are be was were has have had does
    do can will may must we it one(?!-) minus plus they there let suppose assume
    s\.t\.? i\.e\.? e\.g\.? w\.r\.t\.? wrt almost a\.s\.? respectively
    everywhere taking takes? lying lies? supported defined used denotes?
    (?:drawn|sampled|distributed)(?=\s(?:from|according|as|i\.?i\.?d)) satisf* follows?
""")
BEFORE_A_NOUN = _any(r"""
    for with of on in and given by let assume suppose that where if have has consider fix take define to from at over
""")
# All that may stand before the subject of a clause, if the clause is to be taken at its word.
OPENERS = _any(r"""
    let suppose supposing assume assuming assumption assumptions hypothesis that we us i also now further furthermore
    moreover finally first next again then thus hence therefore so note notice observe recall remember know knowing see
    fact the it is follows implies means shows clearly obviously indeed in addition additionally particular here
    each every all both of for any given will shall can may always throughout henceforth simplicity convenience
    without loss generality wlog consider take fix define denote set write use used using have
    require only(?!\s(?:if|when))
    this these by from since because as if when whenever where provided and but while which case lemma theorem proof
    under ‹\d+› \d+ [a-z](?!\w) such satisfying holds? choose pick check verify
""")
CLAUSE_STARTS = re.compile(r"[,;:.()⟧]|\b(?:since|because|if|when|where|and|but|while|so|then|let|such that|as)\b")
CONTRASTS = re.compile(r"\b(?:unlike|than|not|instead of|except|without|whether|neither|nor|no)(?: for)? $")
CONDITIONALLY = re.compile(r"(?:given|condition\w* on) (?:[a-z]+ ){0,2}⟦\d+⟧,(?!.*\blet\b)")
# After a comma, anything else may narrow what came before.
NEXT_CLAUSES = _any(r"""
    ⟦\d+⟧ ‹\d+› and let then we it one there so hence thus therefore where which whose such with
    i\.e\.? e\.g\.? that the an?
    for this these they as since because by if define denote set write put fix take consider suppose assume satisf*
    using applying taking each all any our but(?!\s(?:only|just|merely)) while namely meaning in_particular its from
    pick choose
""")
CONSTRAINING_VERBS = (
    r"(?:lie|belong|sum|add|form|span|commute|vanish|solve|minimi[sz]e|maximi[sz]e|follow|take|depend|converge)s?"
)
PROPERTIES = _any(r"""
    convex concave increasing decreasing monoton* positive negative non-?\w+ integers? differentiable invertible
    diagonal definite semidefinite
""")
LAW_WORDS = _any("follow* distribut* drawn sampled according")
NAMES_A_THING = re.compile(r" ?(?:(?:is|are|be) (?:the|an?|our)|denotes?|represents?|stands? for)\b")
NAMES_A_FUNCTION = _any("error energy loss cost objective function polynomial potential")
DEFINES_IN_WORDS = re.compile(
    r"\b(?:an?|the) (?:\w+ )?(?:square|cube|root|power|maximum|minimum|sum|product|ratio"
    r"|difference|inverse|log\w*) of\b"
)
AVERAGE = re.compile(r"^(?!.*(?:weighted|geometric|harmonic)).*\b(?:averages?|means?)\b")
NO_NORM = re.compile(r"quasi|pseudo|semi|l_\{?0|< ?1")
OF_ONES_CHOICE = re.compile(r"(?:\b(?:an?|some) norm|(?:respect to|w\.r\.t\.?)(?: (?:the )?norm)?) $")
INTRODUCES_A_SIGN = re.compile(r"\b(?:write|define|denote|convention|notation|throughout|here)\w*,? (?:[\w-]+ ){0,4}$")
STANDARD_NORM = re.compile(r"euclid|frobenius|ell_?\{?2|l_?\{?2|two-norm|2-norm|usual|standard|length|inner product")
# Before a formula, in its clause: it is spoken of, but not supposed.
NOT_SUPPOSED = _any(r"""
    not cannot \w+n't never without(?!\sloss) no_longer drop* relax* remov* unless except whether neither nor either
    tempting typically usually sometimes often customary commonly could regimes alternative null_hypothesis
    false equality tight attained achieved reached try (?<!for\s)(?<!exists\s)some(?=\s$) reader
    (?:authors|they|others|papers|works?|al\.?)_(?:(?!we\s)\w+\s)?(?:assume|consider|take|set|choose) experiments?
    (?:classical|existing|previous|prior|earlier|original|their)_(?:\w+\s){1,2}(?:assum|requir|suppos)es?
    one_of(?=\s$) asymptotically condition(?:ing|ed)?_on
    the_event(?:\sthat)? probability_(?:that|of) chance_(?:that|of)
    (?:previous*|earlier|so_far|until_now|last_section)(?=.{0,80}\bassum(?:ed|es)\b)
""")
AT_ANOTHER_TIME = re.compile(
    r"\W*(?:later(?: on)?|in (?:the next|a later) (?:section|chapter|lecture)|so far|until now|up to now),? "
    r"(?=we (?:will |shall |have )?(?:assume|suppose))"
)
ASKS = re.compile(r"\W*(?:should|can|could|may|must|do|why)\b")
# What follows is somebody else's text.
QUOTES = re.compile(
    r"\b(?:(?:text)?books?|authors?|paper|article|he|she|they|al\.?) (?:says?|writes?|wrote|puts? it|reads)"
    r"(?: that| as follows)?:$"
)
SOME_ONLY = _any("odd even large small enough sufficiently most many almost(?!_surely) distinct other certain prime")
A_SPECIAL_CASE = re.compile(r"\b(?:case|example|instance|extreme)s? (?:is|are) $")
# Straight after a formula: it holds only in part.
NARROWS = re.compile(
    r" ?,? ?(?!(?:w\.p\.|with probability) ?(?:one|1)\b(?![./]\d| ?-))"
    r"(?:or\b|w\.[ph]\.|with (?:high |positive )?prob|in (?:expectation|probability|distribution|mean)"
    r"|on average|only|unless|except|infinitely|eventually|approximately|fails|does not|is (?:not|false|violated|of)\b"
    r"|up to (?!⟦|time|round|step|iteration)|to \w+[- ]order|during|under the (?:null|alternative)"
    r"|but .*\b(?:not|\w+n't)\b|for (?:all|every|each|any) (?:but|large|small|suff|even|odd|other|distinct)"
    r"|for (?!all|every|each|any|⟦|simplicity|convenience|now|short|brevity|ease|the|its|this|our|an? "
    r"|example|instance|some (?:\w+ ){0,3}⟦))"
)
A_REGION = re.compile(
    r"\b(?:near|close to|around) (?:zero|the origin|infinity|the (?:optimum|boundary))\b"
    r"|^(?:on|over|within|inside|outside|in) (?:the|an?|this) (?:[\w-]+ ){0,2}"
    r"(?:interval|neighbou?rhood|ball|half-?(?:line|space|plane)|sphere|boundary|orthant)(?=,)"
)
# Opens a sentence, and confines it to a region that is named in words: "on the unit interval".
CONFINES = re.compile(
    r"otherwise|for (?:small|tiny|large|(?:points|vectors) [io]n)|"
    r"(?:on|over|within|inside|outside|near|along) (?!the (?:other|one|contrary|left|right)|substit)"
)
FROM_LINE_TO_LINE = re.compile(
    r"(?:var(?:y|ies|ying)|chang\w+|differ\w*) (?:from|between|at|in) (?:each |every |different )?"
    r"(?:line|place|occurrence|appearance|one (?:line|place|occurrence|use))|generic (?:\w+ )?constants?"
)
DEPENDS = _any(r"depend(?:s|ing|ent)?_(?:only_)?(?:up)?on functions?_of(?=\s⟦) (?:var(?:y|ies)|changes?|moves?)_with")
_MADE = r"(?:chosen|picked|selected|computed|learn(?:ed|t)|estimated|tuned|built|obtained|fit(?:ted)?|trained)"
_DATA = r"(?:the\s|this\s|our\s)?(?:same\s|training\s|observed\s)?(?:data*|sample|set|observations)"
LEARNED = _any(rf"""
    empirical_(?:risk\s)?m(?:in|ax)imi* erm data-(?:dependent|driven) adaptive* adapts
    (?:after|having|upon)_(?:seeing|seen|observing|observed|looking|drawing)
    {_MADE}_(?:based\son|using|from|on|to\sfit|by)_{_DATA}
    (?:chosen|picked|selected)_(?:based\son|using|in\slight\sof) output_(?:of|by) returned_by be_the_output
    (?:attain|achiev)(?:s|es|ing)_the_supremum
""")

RANDOM = _any(r"""
    (?:sample|empirical)_(?:mean|average|variance|covariance|median|proportion|risk|loss) estimates? statistics? noisy
    first_time hitting_time correlated_with at_random randomly outcomes?
    number_of_(?:heads|tails|successes|failures|arrivals|errors|mistakes|times|pulls|visits|\w+_ones)
    index_of_the_(?:largest|smallest|highest|lowest|greatest|least|m(?:ax|in)imum)(?!\s(?:mean|expect|true))
""")
CONSTANT = _any(r"""
    constants? parameters? fixed deterministic non-?random true population expect* mean means
    variance* deviation bounds? (?<!sample\s)median quantile*
    optim* minimi* size rate level radius dimension probabilit* threshold sufficiently enough
""")
MAY_BE_COMPLEX = re.compile(
    r"\b(?:roots?|zeros?) of (?:\w+ ){0,2}polynomial|eigenvalues? of (?:\w+ )?(?:rotation|unitary)"
)
FREES = re.compile(
    r"\b(?:for (?:an? )?general (?:function|real(?: number)?|random variable)s?"
    r"|(?:regardless of|whatever|irrespective of) the sign of) $"
)
UNRESTRICTED = re.compile(r" ?(?:is|are|be) (?:now )?(?:arbitrary|unrestricted|any real|of (?:any|either) sign)")

# Words that give a sign another meaning from there on, and the use that they change.
REINTERPRETS = (
    (_any(r"degrees(?!\sof)"), "angle"),
    (re.compile(r"log\w* (?:\w+ ){0,4}base[- ](?:two|ten|2|10|⟦\d+⟧)|binary log"), "log"),
    (_any(r"banach* normed (?:arbitrary|general|any)_norms? norms_are_(?!euclid|the\seuclid|standard)\S+"), "norm"),
    (_any("integer_part fractional_part greatest_integer iverson commutators?"), "bracket"),
    (
        _any(r"""
            non-?commutative non-?abelian finite_fields? characteristic_(?:two|⟦\d+⟧|\d+) modular_arithmetic
            boolean_algebra tropical max-plus quaternion* work_(?:in|over|modulo)_⟦\d+⟧
            (?:be|is|in|elements?_of)_an?_(?:\w+\s)?(?:ring|group|monoid|semiring)(?!\sof)
        """),
        "",
    ),
)

# Words about no symbol that may bear on a step: each with its use, and the words of a hypothesis that covers it.
AMBIENT = (
    (_any(r"independen* uncorrelated i\.i\.d\.? iid"), "mean", r"independent iid \perp Cov"),
    (_any("disjoint mutually_exclusive"), "mean", "disjoint"),
    (_any("identically exchangeab* same_distribution same_law same_mean same_variance"), "mean", r"iid \sim"),
    (_any("averages?_out unbiased* zero-mean mean-zero zero_mean mean_zero"), "mean", "Expect"),
    (_any("martingale* stationar* symmetry symmetri[sz]ation"), "mean", ""),
    (_any("sub-?gaussian*"), "mean", "sub-Gaussian"),
    (_any(r"(?<!strong\s)(?<!strongly\s)(?<!strongly-)convex* concav*"), "function", "convex concave strongly"),
    (_any("lipschitz*"), "function", "Lipschitz smooth"),
    (_any("monoton* increasing decreasing"), "function", "increasing decreasing"),
    (_any("smooth*"), "function", "smooth"),
    (_any("strongly* strong_convexity"), "function", "strongly strongly-convex"),
    (_any(r"(?:sums?|summing|adds?)_(?:up\s)?to_(?:one|unity|1)"), "array", ""),
    (_any("bounded_by_(?:one|1) unit_interval between_(?:zero|0)_and_(?:one|1)"), "ordered", ""),
    (_any("periodic* homogene*"), "function", ""),
    (_any(r"bits base[-\s](?:two|ten|\d+|⟦\d+⟧) binary_log* decibels?"), "log", ""),
    (_any("symmetric symmetry"), "array", "symmetric definite semidefinite"),
    (_any("orthogonal* orthonormal* perpendicular pythagor*"), "array", r"orthogonal \perp"),
    (
        _any(r"""
            cent(?:ere|re)d standardi[sz]ed normali[sz]ed idempoten* commute* sorted unit_length unit_norm norm_one
            are_parallel collinear plus_or_minus_one
        """),
        "array",
        "",
    ),
)
