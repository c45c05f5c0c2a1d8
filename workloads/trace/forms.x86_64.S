/* SPDX-License-Identifier: GPL-2.0-only */
/* The forms that an x86 branch can take, which a decoder must all tell from other instructions. */
#include "isa.inc"

function main
	frame
	push	$0
	call	pop_argument
	call	*slot(%rip)
	lea	slot(%rip), %r9
	call	*(%r9)
	mov	(%r9), %r10
	notrack call *%r10
	.byte	0xf2			/* bnd, which clang's assembler does not know */
	call	leaf
	xor	%ecx, %ecx
	jrcxz	1f
	nop
1:	mov	$2, %ecx
2:	jrcxz	3f
	cmp	%ecx, %ecx
	loope	2b
3:	{disp32} jz 4f
	nop
4:	ds jnz	5f
	{disp32} jmp 5f
	nop
5:	incq	scratch(%rip)		/* the opcode of the indirect branches */
	pushq	(%r9)
	popq	%r10
	unframe
	jmp	*8(%r9)
endfunction main

function pop_argument
	ret	$8
endfunction pop_argument

function leaf
	nopw	0x12345678(%rax, %rax, 1)
	rep ret
endfunction leaf

	.data
slot:	.quad	leaf, leaf
scratch: .quad	0
