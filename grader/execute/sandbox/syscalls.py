"""The system calls that a confined child may make, as name:number on x86-64:number on ARM64."""

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # how seccomp names them

_OPEN_FILES = """
    read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 lseek:8:62 close:3:57
    dup:32:23 dup2:33:- dup3:292:24 fstat:5:80 fstatfs:138:44 ftruncate:77:46 fsync:74:82 fdatasync:75:83
    flock:73:32 getdents64:217:61 sendfile:40:71 pipe:22:- pipe2:293:59 sendto:44:206 recvfrom:45:207
    getsockname:51:204 shutdown:48:210
"""
_PATHS = """
    stat:4:- lstat:6:- newfstatat:262:79 statx:332:291 statfs:137:43 access:21:- faccessat:269:48
    readlink:89:- readlinkat:267:78 getcwd:79:17 chdir:80:49 fchdir:81:50 umask:95:166 mkdir:83:-
    mkdirat:258:34 rmdir:84:- unlink:87:- unlinkat:263:35 rename:82:- renameat:264:38 renameat2:316:276
    symlink:88:- symlinkat:266:36
"""
_MEMORY = """
    brk:12:214 mmap:9:222 munmap:11:215 mremap:25:216 mprotect:10:226 madvise:28:233 msync:26:227
    mbind:237:235 get_mempolicy:239:236
"""
_WAITING = """
    futex:202:98 nanosleep:35:101 clock_nanosleep:230:115 pause:34:- poll:7:- ppoll:271:73 select:23:-
    pselect6:270:72 epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232:- epoll_pwait:281:22
    eventfd2:290:19 wait4:61:260 sched_yield:24:124 restart_syscall:219:128
"""
_SIGNALS = """
    rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigpending:127:136
    rt_sigsuspend:130:133 rt_sigtimedwait:128:137 sigaltstack:131:132 alarm:37:- getitimer:36:102
    setitimer:38:103
"""
_ITSELF = """
    exit:60:93 exit_group:231:94 set_robust_list:273:99 set_tid_address:218:96 rseq:334:293
    membarrier:324:283 getpid:39:172 getppid:110:173 gettid:186:178 getuid:102:174 geteuid:107:175
    getgid:104:176 getegid:108:177 getgroups:115:158 getrlimit:97:163 setrlimit:160:164 getrusage:98:165
    times:100:153 sched_getaffinity:204:123 getcpu:309:168 uname:63:160 sysinfo:99:179 getrandom:318:278
    time:201:- gettimeofday:96:169 clock_gettime:228:113 clock_getres:229:114
"""
ALLOWED = _OPEN_FILES + _PATHS + _MEMORY + _WAITING + _SIGNALS + _ITSELF

# Allowed with some arguments only.
CHECKED = """
    open:2:- openat:257:56 clone:56:220 kill:62:129 tgkill:234:131 prlimit64:302:261 ioctl:16:29
    fcntl:72:25 socketpair:53:199
"""

# Landlock does not guard a file's permissions, times and attributes.
IGNORED = """
    chmod:90:- fchmod:91:52 fchmodat:268:53 utimensat:280:88 listxattr:194:11 llistxattr:195:12
    flistxattr:196:13
"""


def numbers(table: str, machine: str) -> dict[str, int]:
    """The number of each call in a table that this processor has.

    >>> numbers("open:2:- openat:257:56", "aarch64")
    {'openat': 56}
    """
    column = list(ARCHITECTURES).index(machine)
    calls = {}
    for entry in table.split():
        name, *columns = entry.split(":")
        if columns[column] != "-":
            calls[name] = int(columns[column])
    return calls
