#include <stdio.h>

int main(void) { puts("tool b"); }
