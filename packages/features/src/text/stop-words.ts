/** English articles, pronouns, auxiliaries, prepositions and conjunctions. Negations are not among them, since they carry meaning. */
export const ENGLISH_STOP_WORDS = `about above after again all also am an and any are as at be because been before being
below between both but by can could did do does doing down during each for from further had has have having he her here
hers herself him himself his how if in into is it its itself just ll me might must my myself of off on once onto or other
our ours ourselves out over own re shall she should so some such than that the their theirs them themselves then there
these they this those through to under until up upon us ve was we were what when where which while who whom whose why
will with would you your yours yourself yourselves`;
