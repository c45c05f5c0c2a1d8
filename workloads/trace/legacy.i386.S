/* SPDX-License-Identifier: GPL-2.0-only */
/* 32-bit code, with instructions that a 64-bit decoder would take for others, or for longer ones. */
	.text
	.globl	_start
	.type	_start, @function
_start:
	call	main
	mov	$1, %eax
	int	$0x80
	.size	_start, . - _start

	.type	main, @function
main:
	mov	$5, %ecx
1:	inc	%eax			/* a REX prefix there */
	call	leaf
	dec	%ecx
	jnz	1b
	mov	$getpid, %edx
	call	*%edx
	ret
	.size	main, . - main

	.type	leaf, @function
leaf:
	pusha
	mov	_start, %eax		/* with an address of 8 bytes there */
	aam
	popa
	ret
	.size	leaf, . - leaf

	.type	getpid, @function
getpid:
	mov	$20, %eax
	int	$0x80
	ret
	.size	getpid, . - getpid

	.section .note.GNU-stack, "", @progbits
