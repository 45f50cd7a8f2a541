/* Drops the tables for unwinding the stack, which are a tenth of each binary. */
SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table*) } } INSERT AFTER .text;
