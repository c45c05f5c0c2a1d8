// SPDX-License-Identifier: GPL-2.0-only
/* Loads a library, unloads it, and loads another, which takes its place. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 20

static void use(const char *program, const char *suffix)
{
	char path[4096];
	void *library;
	int (*visit)(int);

	snprintf(path, sizeof(path), "%s%s", program, suffix);
	library = dlopen(path, RTLD_NOW);
	if (!library)
		exit(EXIT_FAILURE);
	visit = (int (*)(int))dlsym(library, "visit");
	printf("%d\n", visit(ROUNDS));
	dlclose(library);
}

int main(int argc, char **argv)
{
	use(argv[0], ".1.so");
	use(argv[0], ".2.so");
	return 0;
}
