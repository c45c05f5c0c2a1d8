// SPDX-License-Identifier: GPL-2.0-only
#include "harness/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

int interrupt_hold(void)
{
	struct sigaction hangup;
	sigset_t held;

	sigemptyset(&held);
	sigaddset(&held, SIGINT);
	sigaddset(&held, SIGTERM);
	/* Under nohup, a hangup is meant to change nothing. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&held, SIGHUP);
	sigprocmask(SIG_BLOCK, &held, NULL);
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	/* A reader that goes away must not cost the results. */
	signal(SIGPIPE, SIG_IGN);
	return signalfd(-1, &held, SFD_CLOEXEC);
}

bool interrupt_pending(int fd)
{
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) > 0;
}

void interrupt_release(int fd)
{
	sigset_t none;

	fflush(NULL);
	close(fd);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}
