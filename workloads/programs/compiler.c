// SPDX-License-Identifier: GPL-2.0-only
/* Writes a function of two instructions into anonymous memory, and calls it, as a JIT does. */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define CALLS 5

/* So much work between the calls that a decoder finds its place again. */
#define ROUNDS 20000

/* nop; ret */
#ifdef __aarch64__
static const uint32_t function[] = { 0xd503201f, 0xd65f03c0 };
#else
static const uint8_t function[] = { 0x90, 0xc3 };
#endif

int main(void)
{
	char *code = mmap(NULL, sizeof(function), PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(code, function, sizeof(function));
	mprotect(code, sizeof(function), PROT_READ | PROT_EXEC);
	__builtin___clear_cache(code, code + sizeof(function));
	for (int i = 0; i < CALLS; i++) {
		((void (*)(void))code)();
		for (volatile int round = 0; round < ROUNDS; round++)
			continue;
	}
	return 0;
}
