first = 40
def add(left, right):
    total = left + right
    doubled = total * 2
    return doubled
print(f"答え {add(first, 2)}")
