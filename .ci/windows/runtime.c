/* What Microsoft's C runtime would give a Rust program, and MinGW's does not. */

int _fltused;

__asm__(".text\n"
        ".globl __chkstk\n"
        "__chkstk: jmp ___chkstk_ms\n"
        /* The type that a panic is thrown as. Only its address is used. */
        ".data\n"
        ".globl \"??_7type_info@@6B@\"\n"
        "\"??_7type_info@@6B@\": .quad 0\n");
