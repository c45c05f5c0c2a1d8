// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/itrace.h"

#include <string.h>

#include "src/base/each.h"
#include "src/base/error.h"

#define DEFAULT_PERIOD_NS 100000
#define DEFAULT_CHAIN_SIZE 16
#define DEFAULT_BRANCH_STACK_SIZE 64
#define MAX_STACK_SIZE 1024

/* Those from d on change no sample of a trace without PEBS records. */
#define LETTERS "iybcrxwpIegGlLqsAZTdofmtaM"
#define SEPARATORS " ,"

static uint64_t bits_of(const char *letters)
{
	uint64_t bits = 0;

	for (; *letters; letters++)
		bits |= 1ULL << (*letters - 'A');
	return bits;
}

bool itrace_has_any(const struct itrace *itrace, const char *letters)
{
	return itrace->letters & bits_of(letters);
}

bool itrace_has_only(const struct itrace *itrace, const char *letters)
{
	return !(itrace->letters & ~bits_of(letters));
}

static const char *parse_period(const char *text, struct itrace *itrace)
{
	static const struct {
		const char *suffix;
		enum period_unit unit;
		uint64_t factor;
	} units[] = {
		{ "i", PERIOD_INSTRUCTIONS, 1 },       { "t", PERIOD_TICKS, 1 },
		{ "ns", PERIOD_NANOSECONDS, 1 },       { "us", PERIOD_NANOSECONDS, 1000 },
		{ "ms", PERIOD_NANOSECONDS, 1000000 },
	};
	char *end;

	text += strspn(text, SEPARATORS);
	if (!g_ascii_isdigit(*text))
		return text;
	itrace->period = g_ascii_strtoull(text, &end, 10);
	end += strspn(end, SEPARATORS);
	table_for_each(unit, units) {
		if (g_str_has_prefix(end, unit->suffix)) {
			itrace->unit = unit->unit;
			itrace->period *= unit->factor;
			return end + strlen(unit->suffix);
		}
	}
	return NULL;
}

static bool parse_size(const char **text, unsigned int usual, unsigned int *size, GError **error)
{
	char *end;
	uint64_t number = g_ascii_strtoull(*text += strspn(*text, SEPARATORS), &end, 10);

	if (!g_ascii_isdigit(**text))
		number = usual;
	else
		*text = end;
	*size = (unsigned int)number;
	return (number && number <= MAX_STACK_SIZE) ||
	       set_error(error, "the size after 'g' or 'l' is from 1 to %d", MAX_STACK_SIZE);
}

/* Of the flags after e and d, only e-o and e-l change what is shown. */
static const char *parse_flags(const char *text, char letter, struct itrace *itrace)
{
	for (;;) {
		const char *sign = text + strspn(text, " "), *flag;

		if (*sign != '+' && *sign != '-')
			return sign;
		flag = sign + 1 + strspn(sign + 1, " ");
		if (!g_ascii_islower(*flag))
			return sign;
		itrace->hides_overflows |= letter == 'e' && *sign == '-' && *flag == 'o';
		itrace->hides_losses |= letter == 'e' && *sign == '-' && *flag == 'l';
		text = flag + 1;
	}
}

/* Takes what follows @letter. */
static bool parse_argument(char letter, const char **text, struct itrace *itrace, GError **error)
{
	switch (letter) {
	case 'i':
	case 'y':
		*text = parse_period(*text, itrace);
		return *text || set_error(error, "a period needs its unit: i, t, ns, us or ms");
	case 'g':
	case 'G':
		return parse_size(text, DEFAULT_CHAIN_SIZE, &itrace->chain_size, error);
	case 'l':
	case 'L':
		return parse_size(text, DEFAULT_BRANCH_STACK_SIZE, &itrace->branch_stack_size,
				  error);
	case 's':
		if (!g_ascii_isdigit(**text))
			return set_error(error, "'s' needs the number of samples to skip");
		itrace->skip = g_ascii_strtoull(*text, (char **)text, 10);
		return true;
	case 'e':
	case 'd':
		*text = parse_flags(*text, letter, itrace);
		return true;
	default:
		itrace->quick += letter == 'q';
		return true;
	}
}

bool itrace_parse(const char *text, struct itrace *itrace, GError **error)
{
	*itrace = (struct itrace){ .period = DEFAULT_PERIOD_NS, .unit = PERIOD_NANOSECONDS };
	while (*(text += strspn(text, SEPARATORS))) {
		const char letter[] = { *text++, '\0' };

		if (!strstr(LETTERS, letter))
			return set_error(error, "no rule for '%s'; the letters are " LETTERS,
					 text - 1);
		itrace->letters |= bits_of(letter);
		if (!parse_argument(*letter, &text, itrace, error))
			return false;
	}
	itrace->instructions = itrace_has_any(itrace, "i");
	itrace->cycles = itrace_has_any(itrace, "y");
	itrace->branches = itrace_has_any(itrace, "bcr");
	itrace->calls = itrace_has_any(itrace, "c");
	itrace->returns = itrace_has_any(itrace, "r");
	itrace->power = itrace_has_any(itrace, "p");
	itrace->errors = itrace_has_any(itrace, "e");
	itrace->timeless = itrace_has_any(itrace, "Z");
	return true;
}

bool itrace_keeps_branch(const struct itrace *itrace, uint64_t flags)
{
	if (!itrace->calls && !itrace->returns)
		return itrace->branches;
	return (itrace->calls && flags & (FLAG_CALL | FLAG_ASYNC | FLAG_TRACE_END)) ||
	       (itrace->returns && flags & (FLAG_RETURN | FLAG_TRACE_BEGIN));
}
