"""What Files, the descriptor streams and package posix ask of the system."""
import pytest
from icon.library.expressions import check

NAMES = """
procedure names(entries) return List{(!entries).name} end
procedure sized(name, own, target) return if name == "a" then [name, own.size] end
procedure named(name) local e; return (e := !Files.list("d")).name == name & e end
record Url(scheme, host, path)
class URL()
   private parts
   public get_scheme() return parts.scheme end
   public get_host() return parts.host end
   public get_decoded_path() return parts.path end
   public new(a[]) return parts := Url ! a end
end
"""


def test_files_are_copied_compared_and_listed(work):
    work.write("d/a", "hello")
    work.write("d/B.txt", "hi")
    work.write("long", "x" * 200000)
    check(work, r"""
        Files.copy("d/a", "c") & Files.append("d/a", "c") & Files.stat("c").size ==> 10
        Files.copy("c", "c") | &why | Files.stat("c").size ==> "Cannot copy a file onto itself" 10
        Files.copy("d" | "absent", "c") | Files.stat("c").size               ==> 10
        Files.truncate("c", 5) & Files.equal_files("c", "d/a" | "d/B.txt" | "long") ==> &null
        Files.copy("long", "e") & Files.equal_files("e", "long")             ==> &null
        Files.append("c", "e") & Files.equal_files("e", "long")              ==>
        Files.move("c", "moved") & (Files.access("c") | Files.file_to_string("moved")) ==> "hello"
        names(Files.list("d") | Files.list("absent"))         ==> list[".","..","B.txt","a"]
        names(Files.ucs_list("d"))[-1] | Files.list("d", sized) ==> u"a" list[list["a",5]]
        Files.name_cmp(f := named("a"), named("B.txt") | f)                  ==> -1 0
        Files.size_cmp(named("a"), named("B.txt"))                           ==> -3
        Files.stat("d").mode_str[1] | Files.lstat("d/a").mode_str[1:4]       ==> "d" "-rw"
        Files.ensure_unique_filename("d/a" | "d/B.txt" | "z") ==> "d/a_1" "d/B_1.txt" "z"
        Files.make_temp_filename("p", ".s", "d", 3)[3:0] ? (="p" & *tab(many(&digits))) ==> 3
        Files.make_temp_filename() ~== Files.make_temp_filename() & &random  ==> 0
        Files.make_temp_filename(, , "absent")                               ==>
    """, NAMES)


def test_names_are_taken_apart(work):
    check(work, r"""
        Files.get_extension("a.b.C" | u"x.y" | "a" | "a." | ".a" | "a.b/c" | "a/.b") ==> "C" u"y"
        (s := "." | ".." | ".a" | "a") & Files.is_hidden(s) & s              ==> "." ".." ".a"
        (s := "." | ".." | ".a") & Files.is_relative_dir(s) & s              ==> "." ".."
        Files.split_paths(map("a::b:", ":", Files.PATHS_SEPARATOR))          ==> "a" "." "b" "."
        (&progname := "a/b.c" || Files.PROG_SUFFIX, Files.get_program_name()) ==> "b.c"
        Files.standard_case_cmp("b", "a" | "b" | "c")                        ==> 1 0 -1
        Files.file_to_url("/a b?" || u"\u00e9")                 ==> "file:/a%20b%3F%C3%A9"
        Files.url_to_file(URL("file", &null | "localhost" | "far", "a b"))   ==> "a b" "a b"
        Files.url_to_file(URL("http")) | &why            ==> "Can only convert a file: URL"
        Files.begin_link("/a", 3, 4)[*&host + 12:0]          ==> "/a?col=4&line=3\"L"
        Files.end_link()                                      ==> "\e[!L"
        Files.is_directory(Files.get_temp() | Files.get_roots() \ 1)         ==> &null &null
        {every System.setenv("HOME" | "USERPROFILE", "h"); Files.get_home()} ==> "h"
        System.setenv("MINE", "1") & "MINE=1" == !System.environ()           ==> "MINE=1"
    """, NAMES)


def test_sockets_have_options_and_messages(work):
    check(work, r"""
        (f := SocketStream()).getopt(SocketOpt.TYPE) = SocketType.STREAM & 0 ==> 0
        f.setopt(s := SocketOpt.KEEPALIVE, &yes | &no).getopt(s)             ==> &yes &null
        f.setopt(s := SocketOpt.LINGER, 5 | &null).getopt(s)                 ==> 5 &null
        f.setopt(s := SocketOpt.RCVTIMEO, 2000).getopt(s)                    ==> 2000
        f.setopt(SocketOpt.TYPE, 1) | f.getopt(-5) | &why                    ==> "Bad option number"
        f.setopt(SocketOpt.KEEPALIVE, 1)                                     ==> error 171
        f.getopt(SocketOpt.ERROR) | f.improve_why() | &why                   ==> &null "I/O error"
        (f := datagrams(), g := datagrams(), g.sendto("hello", f.get_local())) ==> 5
        (s := f.recvfrom(99, MessageOpt.PEEK)).src == g.get_local() & s.data ==> "hello"
        f.recvfrom(3).data                                                   ==> "hel"
        f.recvfrom(0)                                                        ==> error 205
        SocketStream.dns_query("127.0.0.1", &null | 4)  ==> list["127.0.0.1"] list["127.0.0.1"]
        SocketStream.dns_query("127.0.0.1", 5)                               ==> error 205
        (L := SocketStream.one_way_socketpair(), (!L).get_mode())            ==> 1 2
        DescStream.poll_in_test(Poll.IN | Poll.HUP | Poll.OUT | Poll.IN + Poll.ERR) ==> &null &null
        DescStream.poll_out_test(Poll.IN | Poll.OUT | Poll.OUT + Poll.NVAL)  ==> &null
        (L := FileStream.pipe(), f := Taker(L[2]), L[2] := &null, collect(), f.out("a")) ==> 1
        f.close() & L[1].read_all()                                          ==> "a"
    """, """
procedure datagrams()
   return SocketStream(ProtocolFormat.INET, SocketType.DGRAM).bind("inet:127.0.0.1:0")
end
class Taker(DescStream)
   public new(other) return setup(other.get_fd(), WRITE) end
end""")


@pytest.mark.posix
def test_links_modes_and_descriptors(work):
    work.write("d/a", "hello\nworld\n")
    check(work, r"""
        Files.symlink("a", "d/s") & Files.readlink("d/s" | "d/a")            ==> "a"
        Files.symlink("absent", "d/broken") & names(Files.list("d")) ==> list[".","..","a","s"]
        Files.lstat("d/s").mode_str[1] | Files.stat("d/s").size              ==> "l" 12
        Files.hardlink("d/a", "h") & Files.stat("h").nlink                   ==> 2
        Files.wstat("h", 8r4751 | 8r1640) & Files.stat("h").mode_str ==> "-rwsr-x--x" "-rw-r----T"
        Files.wstat("h", , , , 1, 2, 3000, 4000) & s := Files.stat("h") & 0  ==> 0
        s.atime | s.mtime | s.atime_ns | s.mtime_ns                          ==> 1 2 3000 4000
        Files.wstat("h", , , , , 9) & s := Files.stat("h") & (s.atime | s.mtime) ==> 1 9
        Files.date_cmp(named("a"), named(".")) > 0                           ==> 0
        System.setenv("P", "x:d") & Files.find_exe("a", "P")                 ==>
        (f := FileStream("h", FileOpt.RDWR)).wstat(8r700) & Files.find_exe("a", "P") ==> "d/a"
        Files.path_find("a" | "./a", "P") | Files.path_find("./a", "P", "d") ==> "d/a" "d/./a"
        f.pwrite("J", 1) | f.pread(3, 1) | f.pread(3, 99) | f.tell()         ==> 1 "Jel" &null 1
        f.dflag() | f.dflag(, DescOpt.CLOEXEC)                               ==> 1 0
        f.read() & f.dup().read()                                            ==> "world"
        (g := FileStream("/dev/null"), f.dup2(g), g.seek(1), g.read() | g.get_mode()) ==> "Jello" 15
        FileStream("d").chdir() & Files.getcwd()[-2:0]                       ==> "/d"
        f.ttyname() | f.is_flowterm_tty() | errno() = Errno.ENOTTY & 0       ==> 0
        Files.bulk_close(g.get_fd()) & (f.seek(1) | g.seek(1))               ==> 1 error 219
    """, NAMES)


@pytest.mark.posix
def test_processes_and_accounts(work):
    check(work, r"""
        System.wait(child{exit(3)}).succeeded() | &why   ==> "Exited with status 3"
        System.wait(child{System.exec("sh", ["-c", "exit $A"], ["A=7"])}).param ==> 7
        System.wait(child{System.execve("/bin/sh", ["0", "-c", "exit $0"])}).succeeded() ==> &null
        System.exec("no such command") | &why            ==> "Command not found: no such command"
        System.execve("/bin/sh", ["sh", []])                                 ==> error 103
        System.execve("/absent", ["x"]) | errno() = Errno.ENOENT & 0         ==> 0
        System.wait(s := child{delay(60000)}, WaitOpt.WNOHANG).reason        ==> "unavailable"
        System.setpgid(s) & System.getpgid(s) - s                            ==> 0
        System.kill(s, Signal.SIGSTOP) & System.wait(s, WaitOpt.WUNTRACED).reason ==> "stopped"
        System.kill(s, 9) & (System.wait(s).succeeded() | &why) ==> "Terminated with signal 9"
        (f := PttyStream().set_size(91, 17), s := child{on_terminal(f)}, f.read()) ==> "17 91"
        System.wait(s).succeeded()                                           ==> &null
        System.getpw(0).name | System.getpw("root").uid | System.getpw("no one") ==> "root" 0
        System.getgr(System.getgr(0).name).gid | type(System.getgroups())    ==> 0 "list"
        System.geteuid() - System.getuid() | System.getegid() - System.getgid() ==> 0 0
        System.setgid(System.getgid()) & System.setuid(System.getuid())      ==> class posix.System
        System.uname().nodename == &host & 0                                 ==> 0
        System.getcwd(System.getpid()) == Files.getcwd() & 0                 ==> 0
    """, """
procedure child(action)
   local process
   if 0 < (process := System.fork()) then return process
   @action
   exit(99)
end
procedure on_terminal(master)
   local slave
   System.setsid() = System.getsid() | fail
   slave := master.open_slave()
   slave.ttyname() == master.slave_name | fail
   slave.dup2(FileStream.stdin).dup2(FileStream.stdout)
   System.exec("stty", ["size"])
end""")
