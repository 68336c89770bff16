#include <stdlib.h>

int main(void) { return system("more/mode") != 0; }
