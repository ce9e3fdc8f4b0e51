/* Reads an ELF library the way the system's loader will: through its program headers. */
#include "runtime/loader/format.h"

#include <elf.h>
#include <link.h>
#include <string.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Dyn) elf_tag;
typedef ElfW(Sym) elf_symbol;
typedef ElfW(Rela) elf_relocation;

const char image_magic[] = ELFMAG;

const char image_undefined_cause[] =
    "its link lacks a -l option or a source file, or an inline function is not static";

const char *const image_neighbour_advice =
    "; for the one beside it to be found, link with -Wl,-rpath,'$ORIGIN'";

/* The linker's name for the header of the module that this code is in. */
extern const elf_header __ehdr_start __attribute__((visibility("hidden")));

struct elf {
    struct image_file *file;
    const elf_segment *segments;
    size_t segment_count;
    const elf_tag *tags;
    size_t tag_count;
    const char *strings;
    uint64_t strings_size;
};

static const struct {
    unsigned code;
    const char *name;
} machines[] = {
    {EM_X86_64, "x86-64"}, {EM_386, "i386"},      {EM_AARCH64, "AArch64"}, {EM_ARM, "ARM"},
    {EM_RISCV, "RISC-V"},  {EM_PPC, "PowerPC"},   {EM_PPC64, "PowerPC64"}, {EM_S390, "S/390"},
    {EM_MIPS, "MIPS"},     {EM_SPARCV9, "SPARC"}, {EM_IA_64, "Itanium"},
};

/* These fields are in the same places in 32-bit and 64-bit headers. */
static const char *architecture_of(struct arena *arena, const elf_header *header)
{
    bool swapped = header->e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA];
    unsigned code = swapped ? __builtin_bswap16(header->e_machine) : header->e_machine;
    const char *name = arena_printf(arena, "machine %u", code);

    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++)
        if (machines[i].code == code)
            name = machines[i].name;
    return arena_printf(arena, "%s (%s%s)", name,
                        header->e_ident[EI_CLASS] == ELFCLASS32 ? "32-bit" : "64-bit",
                        header->e_ident[EI_DATA] == ELFDATA2MSB ? ", big-endian" : "");
}

static void check_header(struct image_file *file, const elf_header *header, struct image *image)
{
    const elf_header *own = &__ehdr_start;

    if (header->e_ident[EI_CLASS] == ELFCLASSNONE || header->e_machine == EM_NONE)
        image_refuse_damaged(file, "header");
    image->is_foreign = header->e_ident[EI_CLASS] != own->e_ident[EI_CLASS] ||
                        header->e_ident[EI_DATA] != own->e_ident[EI_DATA] ||
                        header->e_machine != own->e_machine;
    if (image->is_foreign)
        image_refuse(file, "was built for %s, and this program is for %s",
                     architecture_of(file->arena, header), architecture_of(file->arena, own));
    if (header->e_type == ET_REL)
        image_refuse(file, "is an object file, not a shared library: link it with -shared");
    if (header->e_type != ET_DYN)
        image_refuse(file, "is a %s, not a shared library",
                     header->e_type == ET_CORE ? "core dump" : "program");
    if (header->e_phentsize != sizeof(elf_segment))
        image_refuse_damaged(file, "header");
}

/* The section table is not loaded, but linkers put it last, so it shows whether all of the file
 * is there. A copy that reserved its full size and then stopped has zeros in its place. */
static void check_ending(struct image_file *file, const elf_header *header)
{
    if (header->e_shstrndx == SHN_UNDEF || header->e_shstrndx >= header->e_shnum)
        return;

    const elf_section *sections =
        image_bytes(file, header->e_shoff, header->e_shnum * sizeof *sections);
    if (sections[header->e_shstrndx].sh_type != SHT_STRTAB)
        image_refuse_damaged(file, "section table");
}

/* Returns 0 for an address that has no bytes in the file. */
static uint64_t position_of(const struct elf *elf, uint64_t address)
{
    for (size_t i = 0; i < elf->segment_count; i++) {
        const elf_segment *segment = &elf->segments[i];

        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return address - segment->p_vaddr + segment->p_offset;
    }
    return 0;
}

static void *bytes_at(const struct elf *elf, uint64_t address, uint64_t size)
{
    uint64_t position = position_of(elf, address);

    if (!position)
        image_refuse_damaged(elf->file, "dynamic section");
    return image_bytes(elf->file, position, size);
}

static uint64_t tag_value(const struct elf *elf, int64_t tag)
{
    for (size_t i = 0; i < elf->tag_count; i++)
        if (elf->tags[i].d_tag == tag)
            return elf->tags[i].d_un.d_val;
    return 0;
}

static const char *string_at(const struct elf *elf, uint64_t offset)
{
    if (offset >= elf->strings_size)
        image_refuse_damaged(elf->file, "string table");
    return elf->strings + offset;
}

static void read_segments(struct elf *elf)
{
    for (size_t i = 0; i < elf->segment_count; i++) {
        const elf_segment *segment = &elf->segments[i];

        if (segment->p_type == PT_LOAD && segment->p_filesz)
            image_require(elf->file, segment->p_offset, segment->p_filesz);
        if (segment->p_type != PT_DYNAMIC)
            continue;
        elf->tags = image_bytes(elf->file, segment->p_offset, segment->p_filesz);
        elf->tag_count = 0;
        while (elf->tag_count < segment->p_filesz / sizeof(elf_tag) &&
               elf->tags[elf->tag_count].d_tag != DT_NULL)
            elf->tag_count++;
    }
    if (!elf->tags)
        image_refuse_damaged(elf->file, "dynamic section");
    if (tag_value(elf, DT_FLAGS_1) & DF_1_PIE)
        image_refuse(elf->file, "is a program, not a shared library");
    elf->strings_size = tag_value(elf, DT_STRSZ);
    elf->strings = bytes_at(elf, tag_value(elf, DT_STRTAB), elf->strings_size);
}

/* Only the hash table says how many symbols there are. In GNU's, the last symbol ends the chain
 * that starts latest. */
static uint64_t count_symbols(const struct elf *elf)
{
    struct gnu_hash {
        uint32_t bucket_count, first_symbol, filter_size, filter_shift;
    };
    uint64_t address = tag_value(elf, DT_GNU_HASH);

    if (!address)
        return (
            (const Elf_Symndx *)bytes_at(elf, tag_value(elf, DT_HASH), 2 * sizeof(Elf_Symndx)))[1];

    const struct gnu_hash *table = bytes_at(elf, address, sizeof *table);
    address += sizeof *table + table->filter_size * sizeof(ElfW(Addr));
    const uint32_t *buckets = bytes_at(elf, address, table->bucket_count * sizeof *buckets);
    address += table->bucket_count * sizeof *buckets;

    uint64_t last = 0;
    for (uint32_t i = 0; i < table->bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < table->first_symbol)
        return table->first_symbol;
    for (address += (last - table->first_symbol) * sizeof(uint32_t);; address += sizeof(uint32_t)) {
        const uint32_t *link = bytes_at(elf, address, sizeof *link);

        last++;
        if (*link & 1)
            return last;
    }
}

/* The first `skipped` relocations are known to name no symbol. */
static void mark_referenced(const struct elf *elf, uint64_t table, uint64_t size, uint64_t skipped,
                            bool *referenced, uint64_t symbol_count)
{
    uint64_t count = size / sizeof(elf_relocation);

    if (count <= skipped)
        return;
    count -= skipped;

    const elf_relocation *relocations =
        bytes_at(elf, table + skipped * sizeof *relocations, count * sizeof *relocations);

    for (uint64_t i = 0; i < count; i++)
        if (ELF64_R_SYM(relocations[i].r_info) < symbol_count)
            referenced[ELF64_R_SYM(relocations[i].r_info)] = true;
}

static void read_symbols(const struct elf *elf, struct image *image)
{
    struct arena *arena = elf->file->arena;
    uint64_t count = count_symbols(elf);
    const elf_symbol *symbols = bytes_at(elf, tag_value(elf, DT_SYMTAB), count * sizeof *symbols);
    bool *referenced = arena_array(arena, count, sizeof *referenced);

    mark_referenced(elf, tag_value(elf, DT_RELA), tag_value(elf, DT_RELASZ),
                    tag_value(elf, DT_RELACOUNT), referenced, count);
    mark_referenced(elf, tag_value(elf, DT_JMPREL), tag_value(elf, DT_PLTRELSZ), 0, referenced,
                    count);
    for (const elf_symbol *symbol = symbols; symbol < symbols + count; symbol++) {
        const char *name = string_at(elf, symbol->st_name);
        unsigned binding = ELF64_ST_BIND(symbol->st_info);

        if (binding == STB_LOCAL || symbol->st_shndx == SHN_ABS)
            continue;
        if (referenced[symbol - symbols])
            vector_push(arena, &image->references, name);
        if (symbol->st_shndx != SHN_UNDEF)
            vector_push(arena, &image->exports, {name, position_of(elf, symbol->st_value)});
        else if (binding != STB_WEAK)
            vector_push(arena, &image->imports, name);
    }
}

static void read_dependencies(const struct elf *elf, struct image *image)
{
    for (const elf_tag *tag = elf->tags; tag < elf->tags + elf->tag_count; tag++) {
        if (tag->d_tag == DT_NEEDED)
            vector_push(elf->file->arena, &image->dependencies, string_at(elf, tag->d_un.d_val));
        image->has_runpath |= tag->d_tag == DT_RUNPATH;
        if (tag->d_tag == DT_RUNPATH || (tag->d_tag == DT_RPATH && !image->search_path))
            image->search_path = string_at(elf, tag->d_un.d_val);
    }
}

void image_read_format(struct image_file *file, struct image *image)
{
    const elf_header *header = image_bytes(file, 0, sizeof *header);

    check_header(file, header, image);
    check_ending(file, header);

    struct elf elf = {.file = file, .segment_count = header->e_phnum};
    elf.segments = image_bytes(file, header->e_phoff, elf.segment_count * sizeof *elf.segments);
    read_segments(&elf);
    read_dependencies(&elf, image);
    read_symbols(&elf, image);
}
