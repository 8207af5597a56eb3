/* The table of Go 1.20 for one function, main.price, which has main.tax inlined in its second half. */
        .text
        .globl _start
_start: .zero 32

        .section .gopclntab, "a"
table:  .long 0xfffffff1
        .byte 0, 0, 1, 8
        .quad 1, 1, 0
        .quad names - table, units - table, files - table, values - table, list - table
names:  .asciz "main.price"
tax:    .asciz "main.tax"
units:  .long 0
files:  .asciz "/shop.go"
values: .byte 0
file:   .byte 2, 32, 0
line:   .byte 24, 16, 9, 16, 0
call:   .byte 0, 16, 2, 16, 0
list:   .long 0, price - list, 32
price:  .long 0, 0, 0, 0, 0, file - values, line - values, 3, 0, 9
        .byte 0, 0, 0, 4
        .long 0, 0, call - values
        .long -1, -1, -1, 0
calls:  .long 0, tax - names, 8, 6

        .section .noptrdata, "aw"
        .quad table, names
        .zero 20 * 8
        .quad _start
        .zero 17 * 8
        .quad calls
