void print(void);

int main(void) { print(); }
