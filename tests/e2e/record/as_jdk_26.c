/* A JVMTI agent that gives the tables of JDK 25 the names that they have in JDK 26. */
#include <string.h>

extern char *gHotSpotVMStructs;
extern long gHotSpotVMStructEntryArrayStride, gHotSpotVMStructEntryFieldNameOffset;

int Agent_OnLoad(void *vm, char *options, void *reserved)
{
    int renamed = 0;
    for (const char **name = (void *)(gHotSpotVMStructs + gHotSpotVMStructEntryFieldNameOffset);
         *name; name += gHotSpotVMStructEntryArrayStride / sizeof *name) {
        if (strcmp(*name, "_deopt_handler_offset") == 0)
            *name = "_deopt_handler_entry_offset", renamed++;
        if (strcmp(*name, "_deopt_mh_handler_offset") == 0)
            *name = "_removed", renamed++;
    }
    return renamed == 2 ? 0 : -1;
}
