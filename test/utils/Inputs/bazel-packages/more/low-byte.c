#include <stdio.h>

int main(int argc, char **argv) {
  int five = 5;
  return argc < 2 || fprintf(fopen(argv[1], "w"), "%d\n", *(char *)&five) < 0;
}
