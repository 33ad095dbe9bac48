package observe

// grammar lists English's closed classes: the words that give a sentence its
// mood and reach, whatever it is about.
var grammar = []wordList{
	{fillerWord, `ok okay yes yeah yep yup nope nah please pls plz just also and but so then now well hey oh ah hmm ugh
		btw fyi actually again right alright great good cool thanks sorry wait seriously really definitely simply
		kindly plus finally first lastly important importantly note ps nb instead oops anyway dude personally honestly basically nit lol many_times several_times repeatedly
		go_ahead try_to never_mind nevermind by_the_way of_course thank_you one_more_thing note_that i_want_you_to i'd_like_you_to i_would_like_you_to
		i_need_you_to i_said i_mean i_meant`},
	{fillerWord | remindWord, `keep_in_mind bear_in_mind as_i_said like_i_said i_told_you i_told_you_to i've_told_you
		i_keep_telling_you once_again for_the_last_time reminder as_a_reminder as_usual i_remind_you be_aware
		as_i_mentioned i_already_told_you i've_said for_the_record how_many_times_do_i_have_to_tell_you
		as_i_said_before like_i_said_before like_i_mentioned i_told_you_before i_already_said i_repeat didn't_i_tell_you
		didn't_i_say didn't_we_agree didn't_we_say aren't_we_supposed_to aren't_you_supposed_to how_many_times_do_i_have_to_say_it
		i_have_told_you i_already_asked_you you_were_told keep_that_in_mind keep_this_in_mind`},
	{merelyWord, `just simply`},
	{remindWord, `remember don't_forget do_not_forget`},
	{fillerWord | politeWord, `can_you could_you would_you can_u can_we could_we`},
	{verdictWord, `allowed forbidden banned prohibited mandatory preferred discouraged unacceptable off_limits off-limits
		not_acceptable not_permitted bad_practice a_bad_practice a_no-go an_anti-pattern an_antipattern a_code_smell`},
	{joinWord, `and but so then`},
	{sequenceWord, `then now next also so anyway finally after_that`},
	{reasonWord, `because since cause cuz bc which otherwise so_that as_it as_they`},
	{functionWord, `a an of to in on at by for from with without into onto as or than via per under about up out off
		there there's their his her my our your own other some more less very too only even still both same such
		one anything something nothing be been being else between through within inside outside across against
		at_least at_all as_well as_is`},
	{definiteWord, `the`},
	{deicticWord, `this these those that here above below that's this_one the_following`},
	{anaphorWord, `it it's its them they they're`},
	{youWord, `you u you're claude copilot codex agents`},
	{weWord, `we we're we've we'll we'd let's our_team the_team`},
	{iWord, `i i'm i'd i've i'll`},
	{askingWord, `why what what's how where who which whether`},
	{auxiliaryWord, `is are am isn't aren't does doesn't has hasn't haven't we'd can could would will won't can't couldn't
		wouldn't might may seems looks`},
	{auxiliaryWord | pastForm, `was were wasn't weren't did didn't had hadn't got made ran went saw broke took came thought
		forgot should_have_been should've`},
	{pastForm, `found done built sent written broken gone`},
	{modalWord, `should must shall ought_to need_to needs_to have_to has_to gotta are_supposed_to is_supposed_to
		shouldn't mustn't may_not are_not_allowed_to are_not_supposed_to`},
	{negativeWord, `no not never don't do_not doesn't shouldn't mustn't may_not can't won't no_longer no_more
		are_not_allowed_to are_not_supposed_to`},
	{forbidWord, `never don't do_not avoid refrain_from under_no_circumstances try_not_to try_to_avoid stay_away_from not_to stop_with
		you're_not_allowed_to you're_not_supposed_to`},
	{forbidWord | waiveWord, `no_need_to there's_no_need_to there_is_no_need_to no_need_for there's_no_need_for there_is_no_need_for
		you_don't_need_to you_don't_have_to`},
	{ensureWord, `make_sure be_sure ensure remember don't_forget do_not_forget never_forget be_careful take_care
		it's_important its_important it_is_important`},
	{preferWord, `prefer prefers rather hate dislike favor favour a_fan_of`},
	{wishWord, `want wanna like expect need`},
	{decideWord, `decided agreed standardized standardised standardize standardise settled_on switched_to`},
	{alwaysWord, `always never ever at_all_times in_all_cases at_all_costs under_no_circumstances no_exceptions without_exception under_any_circumstances
		no_matter_what never_forget`},
	{standingWord, `from_now_on from_now from_here_on from_here_on_out from_this_point_on going_forward moving_forward
		in_future in_the_future for_the_future for_future_reference henceforth next_time as_a_rule as_a_general_rule
		rule_of_thumb the_rule_of_thumb_is in_general generally by_convention as_a_convention as_a_habit as_a_policy as_a_principle
		as_always usually normally typically the_rule_is our_rule_is my_rule_is the_convention_is our_convention_is
		the_policy_is our_policy_is ever_again in_future_sessions until_further_notice from_this_moment_on from_this_point_forward from_now_onwards in_subsequent_sessions
		as_a_general_principle for_all_future_work for_the_rest_of_the_project make_it_a_habit_to make_it_a_rule_to
		for_next_time make_it_a_practice_to tend_to for_future_sessions my_preference_is in_all_future for_all_future in_any_future for_any_future`},
	{everyWord, `every each all any everything anywhere everywhere consistently exclusively throughout
		all_the_code all_code all_our_code all_places across_the_board the_whole_codebase the_entire_codebase`},
	{everyWord, `things_like_this things_like_that stuff_like_this stuff_like_that this_kind_of this_sort_of this_type_of
		that_kind_of that_sort_of these_kinds_of`},
	{occasionWord, `when before after if unless while once prior_to except`},
	{occasionWord | recurringWord, `whenever wherever every_time each_time any_time anytime everytime where_possible
		when_possible where_appropriate where_applicable where_we_can where_you_can wherever_possible whenever_possible as_much_as_possible as_you_go periodically
		 regularly routinely when_in_doubt as_you_work as_we_go`},
	{contrastWord, `not instead instead_of rather_than over in_favor_of in_favour_of in_place_of`},
	{fleetingWord, `for_now right_now yet this_time just_this_once for_the_moment at_the_moment temporarily currently
		at_this_point in_this_case in_this_session for_this_session today tonight for_a_second later
		for_the_time_being so_far at_this_stage for_this_task in_this_task for_this_one for_this_pr in_this_pr in_this_commit
		for_this_change for_this_run for_this_step for_this_ticket for_this_test this_turn for_the_demo before_we_continue
		before_we_proceed before_we_move_on before_we_start before_continuing before_moving_on`},
	{hedgeWord, `maybe perhaps probably possibly somehow i_think i_guess i_wonder i_feel_like i_believe i_suspect not_sure
		wondering ideally`},
	{reportWord, `say says saying tells tell said suggest wrote suggests let's_say suppose imagine what_if suggested recommends claims replied reads prints`},
	{retractWord, `no_longer anymore any_more any_longer`},
	{calendarWord, `until till til through thru week sprint month quarter year iteration today tonight tomorrow day days weeks
		months weekend`},
}

// misspellings are the ways in which people mistype the words that matter most.
//
//nolint:misspell // They are meant.
var misspellings = map[string]string{
	"always":    "alway allways alwasy alwyas alawys alwys aways",
	"never":     "nevr nver neve nevre",
	"don't":     "dont dnt do'nt dont't donot",
	"should":    "shoud shoudl shuold shold sould shld",
	"shouldn't": "shouldnt",
	"mustn't":   "mustnt",
	"doesn't":   "doesnt",
	"didn't":    "didnt",
	"isn't":     "isnt",
	"aren't":    "arent",
	"wasn't":    "wasnt",
	"can't":     "cant cannot",
	"won't":     "wont",
	"let's":     "lets",
	"that's":    "thats",
	"there's":   "theres",
	"what's":    "whats",
	"you're":    "youre",
	"we've":     "weve",
	"i'm":       "im",
	"i've":      "ive",
	"instead":   "insted intead istead instaed",
	"prefer":    "perfer preffer prefere",
	"remember":  "remeber rember remmeber rememeber",
	"before":    "befor befoer beofre b4",
	"whenever":  "whenver",
	"until":     "untill",
	"the":       "teh",
}
